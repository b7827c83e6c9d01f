//! Submitting a sweep's shares as a Slurm job array. Slurm does all of the scheduling.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use mexlab_model::{Error, Result};

use super::Plan;
use super::folder::Writer;

/// Submits `shards` tasks that each run mexlab with `arguments` and their own `--shard`.
/// Gives what `sbatch` printed, or `None` if no member is missing.
pub fn submit(
    plan: &Plan,
    folder: &Path,
    shards: usize,
    arguments: &[String],
    sbatch_options: &[String],
) -> Result<Option<String>> {
    // Changed rules are refused here, and not once in each task's log.
    let writer = Writer::open(folder, plan)?;
    if (0..plan.len()).all(|index| writer.has(&plan.member(index))) {
        return Ok(None);
    }
    let program = std::env::current_exe().map_err(|cause| Error::io("find the path of mexlab", &cause))?;
    let program = program.to_string_lossy();
    let words = [&*program].into_iter().chain(arguments.iter().map(String::as_str));
    let command = shlex::try_join(words)
        .map_err(|cause| Error::input(format!("cannot pass the arguments to a shell: {cause}")))?;
    let shards = shards.min(plan.len());
    let script = format!("#!/bin/sh\nexec {command} --shard \"$SLURM_ARRAY_TASK_ID/{shards}\"\n");
    let failed = |cause| Error::io("run sbatch", &cause);
    let mut sbatch = Command::new("sbatch")
        .args(["--job-name=mexlab-sweep", &format!("--array=1-{shards}")])
        .args(sbatch_options)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .map_err(failed)?;
    // If it stops reading, its own message and status say why.
    sbatch.stdin.take().and_then(|mut input| input.write_all(script.as_bytes()).ok());
    let output = sbatch.wait_with_output().map_err(failed)?;
    if !output.status.success() {
        return Err(Error::input(format!("sbatch did not take the job array ({})", output.status)));
    }
    Ok(Some(String::from_utf8_lossy(&output.stdout).trim().to_owned()))
}
