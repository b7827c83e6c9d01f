//! `mexlab sweep`

use std::path::Path;

use mexlab_model::{Error, Limits, Result, counted, grouped};
use serde_json::json;

use super::args::{Method, SweepArgs};
use super::{Console, Invocation, Status};
use crate::engine::catalogue;
use crate::sweep::{self, FAILED, Plan, Shard, UNFINISHED};

pub fn sweep(args: &SweepArgs, invocation: &Invocation, console: &Console) -> Result<Status> {
    let folder = args.out.as_deref().or(args.game.as_deref().map(Path::new));
    let folder =
        folder.ok_or_else(|| Error::input("--status needs the sweep's folder, as in --status --out FOLDER"))?;
    if args.status {
        return status(folder, args, console);
    }
    let threads =
        args.running.threads.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from);
    let (name, mut limits) = (args.game.as_deref().unwrap_or_default(), args.running.limits());
    // The tasks of an array run elsewhere, and find their own limit.
    limits.memory_bytes = Some(sweep::member_bytes(limits.memory_bytes, if args.slurm { 1 } else { threads }));
    let script = catalogue::find(name, &limits)?
        .ok_or_else(|| Error::input(format!("sweep needs a game file or a built-in game, and {name} is neither")))?;
    if args.running.method == Method::General {
        return Err(Error::input("a sweep always chooses its method; --method is for one game"));
    }
    let plan =
        Plan::new(args.running.applied_to(script), &args.over, args.target.clone(), args.size, args.time, limits)?;
    if args.slurm {
        let command = task_command(invocation)?;
        let submitted = sweep::slurm::submit(&plan, folder, args.shards as usize, &command, &args.sbatch)?;
        return console
            .print(submitted.unwrap_or_else(|| "Every member is done; nothing was submitted.".into()))
            .map(|()| Status::Done);
    }
    let shard = args.shard.unwrap_or(Shard::WHOLE);
    let tally = sweep::run(&plan, folder, shard, threads, |tally| {
        console.advance("sweeping", tally.done as u64, tally.missing as u64)
    })?;
    console.note(format_args!(
        "solved {}; {} had been done before",
        counted(tally.done - tally.unfinished, "member"),
        grouped(tally.kept)
    ));
    if tally.failed > 0 {
        console.note(format_args!("{} failed; the column `error` says why", counted(tally.failed, "member")));
    }
    if tally.unfinished > 0 {
        let members = counted(tally.unfinished, "member");
        console.note(format_args!("the clock stopped {members}; run the sweep again, perhaps with a larger --time"));
    }
    status(folder, args, console)
}

/// This process's command, less the arguments that are about submitting.
fn task_command(invocation: &Invocation) -> Result<Vec<String>> {
    let own = || std::env::current_exe().map_err(|cause| Error::io("find the path of mexlab", &cause));
    let program = invocation.program.clone().map_or_else(|| own().map(|path| vec![path.into()]), Ok)?;
    let words = program.iter().chain(&invocation.arguments).map(|word| word.to_string_lossy().into_owned());
    let mut words = words.take_while(|word| word != "--");
    let mut kept = Vec::new();
    while let Some(word) = words.next() {
        if word == "--shards" {
            words.next();
        } else if word != "--slurm" && !word.starts_with("--shards=") {
            kept.push(word);
        }
    }
    Ok(kept)
}

fn status(folder: &Path, args: &SweepArgs, console: &Console) -> Result<Status> {
    // While a sweep runs, `--max-memory` is for its members.
    let limits = Limits { memory_bytes: args.running.max_memory.filter(|_| args.status), ..args.running.limits() };
    let contents = sweep::read(folder, &limits)?;
    let planned = contents.header.planned.max(contents.members.len());
    let count = |status: &str| contents.members.iter().filter(|member| member.summary.status == status).count();
    let [proved, checked, none, failed, unfinished] = ["proved", "checked", "none", FAILED, UNFINISHED].map(count);
    let done = contents.members.len() - unfinished;
    if args.json {
        console.print(json!({
            "members": planned, "done": done, "proved": proved, "checked": checked, "none": none, "failed": failed,
            "unfinished": unfinished,
        }))?;
    } else {
        let [done, proved, checked, none, failed] = [done, proved, checked, none, failed].map(grouped);
        let (title, planned) = (&contents.header.title, counted(planned, "member"));
        let rest = if unfinished > 0 { format!("; {} unfinished", grouped(unfinished)) } else { String::new() };
        console.print(format_args!(
            "{title}: {done} of {planned} done; {proved} proved, {checked} checked, {none} with no law, \
             {failed} failed{rest}"
        ))?;
    }
    Ok(Status::Done)
}
