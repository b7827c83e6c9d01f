//! The periods of octal games, as published by T. Czajka, A. Flammenkamp and the OEIS.

use mexlab_model::ColumnData;
use mexlab_tablegen::Method;

use crate::rules;

#[test]
fn published_periods_are_reproduced() {
    let mut checked = 0;
    for line in include_str!("octal-periods.csv").lines().skip(1) {
        let fields: Vec<&str> = line.split(',').collect();
        let [start, period] = [fields[1], fields[2]].map(|field| field.parse::<usize>().unwrap());
        if start >= 3_000_000 {
            continue;
        }
        // Far enough that the theorem of Guy and Smith makes the period last for ever.
        let solved = rules::solver(&rules::octal(fields[0]), Method::Auto).solve(2 * (start + period) as u64 + 8);
        let ColumnData::Int(sg) = solved.unwrap().table(0..usize::MAX).columns.remove(1).data else { panic!("{line}") };
        let repeats = |period: usize| (start..sg.len() - period).all(|n| sg[n] == sg[n + period]);
        assert!(repeats(period), "{line}");
        assert!(start == 1 || sg[start - 1] != sg[start - 1 + period], "{line}");
        assert!(!(1..period).any(|shorter| period % shorter == 0 && repeats(shorter)), "{line}");
        checked += 1;
    }
    assert_eq!(checked, 96);
}
