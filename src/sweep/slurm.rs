//! Submitting a sweep's shares as a Slurm job array. Slurm does all of the scheduling.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use mexlab_model::{Error, Result};

use super::Plan;
use super::writer::Writer;

/// The largest index of an array that Slurm can be set up to allow.
const LARGEST_INDEX: usize = 4_000_000;

/// Submits an array whose tasks each run `command` with their own `--shard`. It has `shards` tasks,
/// unless `sbatch_options` choose the array. Gives what `sbatch` printed, or `None` if no member is missing.
pub fn submit(
    plan: &Plan,
    folder: &Path,
    shards: usize,
    command: &[String],
    sbatch_options: &[String],
) -> Result<Option<String>> {
    // Indices start at 0, because they end at MaxArraySize - 1.
    let array = users_array(sbatch_options).map_or_else(|| format!("0-{}", shards.min(plan.len()) - 1), str::to_owned);
    let tasks = indices(&array).ok_or_else(|| {
        Error::input(format!("--array={array} is no job array; write indices up to {LARGEST_INDEX}, as in 0-15%4"))
    })?;
    // Changed rules are refused here, and not once in each task's log.
    let writer = Writer::open(folder, plan)?;
    if (0..plan.len()).all(|index| writer.is_done(&plan.member(index))) {
        return Ok(None);
    }
    let script = script(command, &tasks)?;
    let failed = |cause| Error::io("run sbatch", &cause);
    // The last `--array` counts, so the array is the one that the script expects.
    let mut sbatch = Command::new("sbatch")
        .arg("--job-name=mexlab-sweep")
        .args(sbatch_options)
        .arg(format!("--array={array}"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .map_err(failed)?;
    // If it stops reading, its own message and status say why.
    sbatch.stdin.take().and_then(|mut input| input.write_all(script.as_bytes()).ok());
    let output = sbatch.wait_with_output().map_err(failed)?;
    if !output.status.success() {
        return Err(Error::input(format!("sbatch did not take the job array {array} ({})", output.status)).with_note(
            "If the array is at fault, lower --shards to MaxArraySize, which `scontrol show config` shows.",
        ));
    }
    Ok(Some(String::from_utf8_lossy(&output.stdout).trim().to_owned()))
}

/// A task's share is its place among the indices.
fn script(command: &[String], tasks: &[usize]) -> Result<String> {
    let command = shlex::try_join(command.iter().map(String::as_str))
        .map_err(|cause| Error::input(format!("cannot pass the arguments to a shell: {cause}")))?;
    let (mut script, mut share) = ("#!/bin/sh\ntask=${SLURM_ARRAY_TASK_ID:?}\n".to_owned(), 0);
    for run in tasks.chunk_by(|a, b| a + 1 == *b) {
        script += &format!("[ $task -lt {0} ] || share=$((task - {0} + {share}))\n", run[0]);
        share += run.len();
    }
    Ok(format!("{script}exec {command} --shard \"$share/{}\"\n", tasks.len()))
}

/// The value of the last `--array` or `-a`. Like any long option, the name may be shortened.
fn users_array(options: &[String]) -> Option<&str> {
    let value = |(at, option): (usize, &'_ String)| {
        let (name, next) = (option.split('=').next()?, || options.get(at + 1).map_or("", String::as_str));
        match options[at].strip_prefix("-a") {
            Some(value) => Some(if value.is_empty() { next() } else { value }),
            None if name.len() >= "--ar".len() && "--array".starts_with(name) => {
                Some(options[at].split_once('=').map_or_else(next, |(_, value)| value))
            }
            None => None,
        }
    };
    options.iter().enumerate().rev().find_map(value)
}

/// The indices of an array such as `0,6,16-32:4%2`, ascending.
fn indices(array: &str) -> Option<Vec<usize>> {
    let mut indices = BTreeSet::new();
    for range in array.split('%').next()?.trim_matches(['[', ']']).split(',') {
        let (ends, step) = range.split_once(':').unwrap_or((range, "1"));
        let (first, last) = ends.split_once('-').unwrap_or((ends, ends));
        let (first, last, step): (usize, usize, usize) = (first.parse().ok()?, last.parse().ok()?, step.parse().ok()?);
        (first <= last && last <= LARGEST_INDEX && step > 0).then_some(())?;
        indices.extend((first..=last).step_by(step));
    }
    Some(indices.into_iter().collect())
}
