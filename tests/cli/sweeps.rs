use std::process::Stdio;

use serde_json::{Value, json};

use crate::{Place, in_project};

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
}

#[test]
fn slurm_gets_an_array_and_the_users_options() {
    let place = Place::new();
    // This stand-in runs each task of the array at once.
    place.write(
        "sbatch",
        "#!/bin/sh\necho \"$@\"\ncat > job.sh\nfor i in 1 2 3; do SLURM_ARRAY_TASK_ID=$i sh job.sh >&2; done\n",
    );
    let script = format!("chmod +x sbatch && mexlab {TRIPLES} --out 'a b' --slurm --shards 3 -- --partition=short");
    assert_eq!(place.shell(&script).ok(), "--job-name=mexlab-sweep --array=1-3 --partition=short\n");
    assert_eq!(done(&place, "'a b'"), 220);
    assert!(place.shell(&script).ok().contains("nothing was submitted"));
}

#[test]
fn a_sweep_of_format_version_1_opens_whole() {
    let members = members(&Place::new(), &format!("'{}'", in_project("tests/stored/sweep-v1").display()));
    let stored = std::fs::read_to_string(in_project("tests/stored/sweep-v1.jsonl")).unwrap();
    assert_eq!(members, stored.lines().map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<Value>>());
    assert_eq!(members.len(), 4);
}
