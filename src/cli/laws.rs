//! `mexlab discover` and `report`

use std::collections::HashSet;
use std::path::Path;

use mexlab_analysis::{Candidate, Checked, Finding};
use mexlab_model::{Evidence, Result, counted};
use mexlab_report::{ChartChoices, ColourScale, Domain};
use mexlab_store::Inputs;
use serde_json::json;

use super::args::{self, DiscoverArgs, ReportArgs};
use super::console::indented;
use super::{Console, Status, open};
use crate::engine::discover::{self, Discovery, Entry, Request};
use crate::engine::domain::domain;
use crate::engine::{Effort, Subject, publish};
use crate::sweep;

pub fn discover(args: &DiscoverArgs, console: &Console) -> Result<Status> {
    let subject = open::source(&args.source, &[], None, console)?;
    console.searching("searching", args.time.seconds);
    let request = Request { target: args.source.target.as_deref(), runners_up: args.all, shape: args.shape.as_deref() };
    let effort = Effort::of(args.time.seconds);
    console.last_resort(effort.deadline, out_of_time(&subject, args), Status::Negative);
    let discovery = discover::discover(&subject, request, effort)?;
    let rows = discovery.rows();
    let domain = domain(&subject, &discovery.seen);
    open::note_growth(&subject, console);
    if args.json {
        let laws: Vec<_> =
            discovery.entries.iter().map(|entry| entry_json(entry, Some((&discovery, &domain)))).collect();
        console.print(json!({ "title": subject.title, "rows": rows, "laws": laws }))?;
    } else {
        let mut blocks = vec![format!(
            "{}: {}",
            subject.title,
            counted(rows, if subject.game.is_some() { "position" } else { "row" })
        )];
        let mut said = HashSet::new();
        blocks.extend(discovery.entries.iter().map(|entry| indented(&entry_text(entry, rows, &mut said))));
        blocks.extend((found_any(&discovery) && !domain.is_plain()).then(|| indented(&format!("Domain: {domain}."))));
        console.print(blocks.join("\n\n"))?;
    }
    Ok(if found_any(&discovery) { Status::Done } else { Status::Negative })
}

/// The answer of a search that never came back.
fn out_of_time(subject: &Subject, args: &DiscoverArgs) -> String {
    if !args.json {
        return format!("{}: no law was found before the time ran out. Try a larger --time.", subject.title);
    }
    let finding =
        Finding { target: args.source.target.clone().unwrap_or_default(), hit_deadline: true, ..Finding::default() };
    json!({ "title": subject.title, "rows": 0, "laws": [entry_json(&finding.into(), None)] }).to_string()
}

fn found_any(discovery: &Discovery) -> bool {
    discovery.entries.iter().any(|entry| entry.law().is_some())
}

/// The steps that an earlier column's proof has `said` are not repeated.
fn entry_text(entry: &Entry, rows: usize, said: &mut HashSet<String>) -> String {
    let mut lines = Vec::new();
    if let Some(text) = entry.law().map(|law| law.text()) {
        lines.push(if text.contains('\n') { text + "\n" } else { text });
    }
    lines.push(entry.evidence(rows));
    for Candidate { law, reason } in entry.candidates() {
        lines.push(indented(&format!("Unconfirmed candidate: {}\n{}", law.summary(), indented(reason))));
    }
    let steps = entry.proof.iter().flat_map(|proof| proof.argument()).filter(|step| said.insert(step.clone()));
    lines.extend(steps.chain(entry.remarks()).map(|line| indented(&line)));
    lines.extend(entry.finding.runners_up.iter().map(|other| format!("Also fits: {}", other.law.summary())));
    lines.join("\n")
}

fn entry_json(entry: &Entry, found: Option<(&Discovery, &Domain)>) -> serde_json::Value {
    let (discovery, domain) = found.unzip();
    let rows = discovery.map_or(0, Discovery::rows);
    let candidate = |candidate: &Candidate| {
        let python = discovery.map(|discovery| discovery.python(candidate));
        json!({ "text": candidate.law.summary(), "python": python, "reason": candidate.reason })
    };
    let found = entry.finding.law.as_ref();
    let other = |other: &Checked| json!({ "text": other.law.summary(), "unseen_rows": other.unseen_rows });
    json!({
        "target": entry.target(),
        "status": entry.status(),
        "text": entry.law().map_or_else(|| entry.evidence(rows), |law| law.summary()),
        "python": entry.python(),
        "domain": domain.map(Domain::to_string),
        "fitted_rows": found.map_or(0, |found| found.fitted_rows),
        "unseen_rows": found.map_or(0, |found| found.unseen_rows),
        "probes": found.map_or(0, |found| found.probes),
        "proof": entry.proof.as_ref().map(|proof| json!({ "method": proof.method(), "argument": proof.argument() })),
        "preperiod": entry.period.map(|(preperiod, _)| preperiod),
        "period": entry.period.map(|(_, period)| period),
        "notes": entry.remarks(),
        "candidates": entry.candidates().iter().map(candidate).collect::<Vec<_>>(),
        "runners_up": entry.finding.runners_up.iter().map(other).collect::<Vec<_>>(),
    })
}

pub fn report(args: &ReportArgs, console: &Console) -> Result<Status> {
    let claim = args.claim.as_deref();
    let subject = open::source(&args.source, claim.as_slice(), None, console)?;
    let (effort, source) = (Effort::of(args.time.seconds), Path::new(&args.source.source));
    console.searching("working", args.time.seconds);
    let colour_scale = match args.colour_scale {
        None => ColourScale::Auto,
        Some(args::ColourScale::Linear) => ColourScale::Linear,
        Some(args::ColourScale::Log) => ColourScale::Log,
    };
    let axes = args.axes.iter().map(|name| name.trim().to_owned()).collect();
    let charts = ChartChoices { axes, ranges: args.range.clone(), colour_scale };
    sweep::protect(&args.out)?;
    let folder = publish::open_folder(&args.out, Inputs::of([args.source.source.as_str()].into_iter().chain(claim)))?;
    if sweep::is_sweep(source) && claim.is_none() && args.source.target.is_none() {
        let table = subject.table(effort.budget(0.0, 0))?;
        let kept: HashSet<_> = (0..table.len()).map(|row| table.position(row)).collect();
        let members = sweep::read(source, &subject.limits)?.members.into_iter();
        let members: Vec<_> =
            members.filter(|member| kept.contains(&member.key())).map(|member| member.summary).collect();
        folder
            .replace(&publish::with_table(&table, mexlab_report::render_sweep(&subject.title, &members, &charts)?)?)?;
    } else {
        let request = Request { target: args.source.target.as_deref(), ..Request::default() };
        folder.replace(&publish::render(&subject, request, claim, charts, effort)?)?;
    }
    console.print(args.out.join("index.html").display()).map(|()| Status::Done)
}
