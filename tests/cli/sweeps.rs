use std::process::Stdio;

use serde_json::{Value, json};

use crate::{Place, Run, in_project};

const TRIPLES: &str = "sweep subtraction --over 'TAKE=combinations(range(1, 13), 3)' --time 60";

fn members(place: &Place, folder: &str) -> Vec<Value> {
    place.run(&format!("table {folder} --format jsonl")).lines()
}

fn done(place: &Place, folder: &str) -> u64 {
    let run = place.run(&format!("sweep --status --out {folder} --json"));
    if run.status == Some(0) { run.json(0)["done"].as_u64().unwrap() } else { 0 }
}

#[test]
fn shards_run_side_by_side_and_give_the_whole() {
    let place = Place::new();
    place.run(&format!("{TRIPLES} --out whole")).ok();
    let whole = members(&place, "whole");
    assert_eq!(whole.len(), 220);
    assert!(whole.iter().all(|member| member["status"] == "proved"));
    let member = whole.iter().find(|member| member["TAKE"] == json!([2, 4, 7])).unwrap();
    assert_eq!((&member["period"], &member["preperiod"], &member["largest"]), (&json!(3), &json!(8), &json!(3)));

    // The last two overlap the others.
    let start = |shard| {
        place
            .command(&format!("{TRIPLES} --out shared --shard {shard}"))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
    };
    for mut shard in ["1/3", "2/3", "3/3", "0/3", "1/2"].map(|shard| start(shard).unwrap()) {
        assert!(shard.wait().unwrap().success());
    }
    assert_eq!(members(&place, "shared"), whole);
}

#[test]
fn a_killed_sweep_keeps_its_members_and_resumes() {
    let place = Place::new();
    let sweep = "sweep subtraction --over 'TAKE=combinations(range(1, 15), 4)' --over 'PLAY=[\"normal\", \"misere\"]' --time 60 --out s";
    let mut kept = 0;
    for _ in 0..4 {
        let mut running = place.command(sweep).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let mut seen = kept;
        while seen == kept && running.try_wait().unwrap().is_none() {
            seen = done(&place, "s");
        }
        running.kill().unwrap();
        running.wait().unwrap();
        kept = done(&place, "s");
        assert!(kept >= seen && seen > 0);
    }
    let resumed = place.run(sweep).exits(0).err.replace(',', "");
    assert!(resumed.contains(&format!("solved {} member", 2002 - kept)), "{resumed}");
    let keys: std::collections::HashSet<_> =
        members(&place, "s").iter().map(|m| format!("{}{}", m["TAKE"], m["PLAY"])).collect();
    assert_eq!((keys.len(), done(&place, "s")), (2002, 2002));
}

#[test]
fn changed_rules_are_never_mixed_in_and_more_members_are_added() {
    let place = Place::new();
    let rules = "K = 1\n\ndef moves(n):\n    return range(max(0, n - K), n)\n";
    place.write("g.py", rules).run("sweep g.py --over 'K=range(1, 4)' --out s").ok();
    assert!(place.run("sweep g.py --over 'K=range(2, 6)' --out s").exits(0).err.contains("solved 2 members; 2 had"));
    place.run("sweep g.py --over 'K=[7]' --target win --out s").refuses("no --target");
    place
        .write("g.py", &rules.replace("n - K", "n - K - 1"))
        .run("sweep g.py --over 'K=[7]' --out s")
        .refuses("other rules");
    assert_eq!(members(&place, "s").iter().map(|member| &member["period"]).collect::<Vec<_>>(), [2, 3, 4, 5, 6]);
    place.run("sweep g.py --over 'J=[7]' --out t").refuses("J");
    place.run("sweep g.py --over 'K=7' --out t").refuses("one value");
}

#[test]
fn a_member_that_fails_does_not_stop_the_rest() {
    let place = Place::new();
    place.write(
        "g.py",
        "K = 1\n\ndef moves(n):\n    while K == 2:\n        pass\n    if n >= 6 // K:\n        yield n - 6 // K\n",
    );
    place.run("sweep g.py --over 'K=range(4)' --max-steps 10**6 --out s").ok();
    let members = members(&place, "s");
    assert_eq!(
        members.iter().map(|member| &member["status"]).collect::<Vec<_>>(),
        ["failed", "proved", "failed", "proved"]
    );
    assert!(members[0]["error"].as_str().unwrap().contains("by zero") && members[0]["period"].is_null());
}

#[test]
fn octal_codes_get_only_the_periods_that_they_have() {
    let place = Place::new();
    place.run("sweep octal --over 'CODE=[\"0.07\", \"0.6\", \"0.77\"]' --time 3 --out s").ok();
    let periods: Vec<_> =
        members(&place, "s").iter().map(|member| json!([member["preperiod"], member["period"]])).collect();
    assert_eq!(periods, [json!([53, 34]), json!([null, null]), json!([71, 12])]);
    place.run("report s --out r").ok();
    assert!(place.read("r/index.html").contains("0.77"));
}

#[test]
fn a_sweep_is_a_table_to_mine() {
    let place = Place::new();
    place.run("sweep subtraction --over 'TAKE=combinations(range(1, 31), 2)' --time 60 --out s").ok();
    let law = &place.run("discover s --target period --time 30 --json").json(0)["laws"][0];
    place.write(
        "law.py",
        &format!("{}\nprint(law((1000, 7000)), law((1000, 8000)), law((1000, 7001)))", law["python"].as_str().unwrap()),
    );
    assert_eq!(place.shell("python3 law.py").ok(), "2000 9000 8001\n");
    place.run("check s 'period == sum(TAKE)' --where 'TAKE[1] % TAKE[0] != 0'").ok();
    place.run("check s '3 * losing_share == 1' --where 'TAKE[1] == 2 * TAKE[0]'").ok();
}

/// Submits to a stand-in for `sbatch` that runs these tasks at once, and gives the options that it got.
fn submit(place: &Place, tasks: &str, flags: &str) -> Run {
    let each = "SLURM_ARRAY_TASK_ID=$i sh job.sh >&2";
    place.write("sbatch", &format!("#!/bin/sh\necho \"$@\"\ncat > job.sh\nfor i in {tasks}; do {each}; done\n"));
    let sweep = "sweep subtraction --over 'TAKE=combinations(range(1, 7), 2)' --time 60 --out 'a b' --slurm";
    place.shell(&format!("chmod +x sbatch && mexlab {sweep} {flags}"))
}

#[test]
fn slurm_gets_an_array_from_0_and_the_users_options() {
    let place = Place::new();
    let submitted = || submit(&place, "0 1 2", "--shards 3 -- --partition=short").ok();
    assert_eq!(submitted(), "--job-name=mexlab-sweep --partition=short --array=0-2\n");
    assert_eq!(done(&place, "'a b'"), 15);
    assert!(submitted().contains("nothing was submitted"));
}

#[test]
fn the_users_own_array_runs_every_member() {
    for (option, array, tasks) in
        [("--array=", "1-4%2", "1 2 3 4"), ("-a ", "7", "7"), ("--arr ", "0,6,10-14:2,5-6", "0 5 6 10 12 14")]
    {
        let place = Place::new();
        assert!(submit(&place, tasks, &format!("-- {option}{array}")).ok().ends_with(&format!("--array={array}\n")));
        assert_eq!(done(&place, "'a b'"), 15, "{array}");
    }
    submit(&Place::new(), "", "-- --array=4-1").refuses("no job array");
}

fn column(members: &[Value], name: &str) -> Value {
    members.iter().map(|member| member[name].clone()).collect()
}

#[test]
fn a_member_that_met_a_limit_is_redone_once_that_limit_is_raised() {
    let place = Place::new();
    let slow = "    if n == 50:\n        x = 2\n        for _ in range(K):\n            x = x * x % 1009\n        yield x % 2 * 49\n";
    place.write("g.py", &format!("K = 1\n\ndef moves(n):\n    if n > 0:\n        yield n - 1\n{slow}"));
    let sweep =
        |flags: &str| place.run(&format!("sweep g.py --over 'K=[1, 200000]' --size 300 --out s {flags}")).exits(0).err;
    sweep("--max-steps 10**5");
    assert_eq!(column(&members(&place, "s"), "limits"), json!([null, "--max-steps 100000"]));
    assert_eq!(members(&place, "s")[1]["status"], "failed");
    assert!(sweep("--max-steps 10**5 --max-depth 10**8").contains("solved 0 members"));
    assert!(sweep("--max-steps 10**6").contains("solved 1 member;"));
    assert_eq!(column(&members(&place, "s"), "period"), json!([2, 2]));
}

#[test]
fn a_limit_that_stops_growth_is_no_finished_result() {
    let place = Place::new();
    let endless = "    x = 3\n    while n == 50 and x != K:\n        x = x * x % 1000003 + 2\n";
    place.write("g.py", &format!("K = 1\n\ndef moves(n):\n{endless}    return range(max(0, n - 1), n)\n"));
    place.run("sweep g.py --over 'K=[1]' --max-steps 10**5 --out s").ok();
    assert_eq!(column(&members(&place, "s"), "status"), json!(["failed"]));
}

#[test]
fn a_member_that_the_clock_stopped_is_unfinished_and_is_redone() {
    let place = Place::new();
    let sweep =
        |time| place.run(&format!("sweep subtraction --over 'TAKE=[(1, 2), (1, 4)]' --out s --time {time}")).ok();
    // Not even compiling the rules is that quick.
    assert!(sweep("0.000001").contains("0 of 2 members done"));
    assert_eq!(column(&members(&place, "s"), "status"), json!(["unfinished", "unfinished"]));
    sweep("60");
    assert_eq!(column(&members(&place, "s"), "period"), json!([3, 5]));
}

#[test]
fn an_arithmetic_period_is_recorded_with_its_saltus() {
    let place = Place::new();
    place.write("g.py", "BUT = (1,)\n\ndef moves(n):\n    return [m for m in range(n) if n - m not in BUT]\n");
    place.run("sweep g.py --over 'BUT=[(1,), (2,), (3,)]' --size 400 --out s").ok();
    let members = members(&place, "s");
    let found = ["period", "saltus", "preperiod", "losing_share"].map(|name| column(&members, name));
    assert_eq!(found, [json!([2, 4, 6]), json!([1, 2, 3]), json!([0, 0, 0]), json!([0.0, 0.0, 0.0])]);
    place.run("check s 'period == 2 * saltus'").ok();
}

#[test]
fn a_brute_force_is_swept_with_its_function_and_modulus() {
    let place = Place::new();
    place.write("f.py", "B = 2\n\ndef power(n):\n    return B ** n\n");
    let sweep =
        |flags: &str| place.run(&format!("sweep f.py --function power --over 'B=[2, 3]' --size 60 --out s {flags}"));
    sweep("--mod 7").ok();
    assert_eq!(column(&members(&place, "s"), "largest"), json!([4, 6]));
    assert_eq!(column(&members(&place, "s"), "losing_share"), json!([null, null]));
    sweep("--mod 11").refuses("--mod 7");
}

#[test]
fn a_sweep_of_format_version_1_is_resumed_in_the_newest_format() {
    let place = Place::new();
    place.shell(&format!("cp -r '{}' s", in_project("tests/stored/sweep-v1").display())).ok();
    let mut before = members(&place, "s");
    let sweep = "sweep subtraction --over 'TAKE=[(1, 2), (3, 4)]' --over 'PLAY=[\"misere\"]' --time 60 --out s";
    assert!(place.run(sweep).exits(0).err.contains("solved 1 member; 1 had been done"));
    for member in &mut before {
        let is_failed = member["status"] == "failed";
        member["saltus"] = json!((!is_failed).then_some(0));
        member["limits"] = json!(is_failed.then_some("--time 0"));
    }
    let after = members(&place, "s");
    assert_eq!((&after[..4], &after[4]["period"]), (&before[..], &json!(7)));
}

#[test]
fn a_sweep_of_each_format_version_opens_whole() {
    for version in [1, 2] {
        let folder = in_project(&format!("tests/stored/sweep-v{version}"));
        let members = members(&Place::new(), &format!("'{}'", folder.display()));
        let stored = std::fs::read_to_string(folder.with_extension("jsonl")).unwrap();
        assert_eq!(members, stored.lines().map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<Value>>());
        assert_eq!(members.len(), 4);
    }
}
