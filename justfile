mexlab := "cargo run --release --quiet --"

# List the recipes
default:
    @just --list

# Run every test
test:
    scripts/test

# Export every law of the benchmark, and run it against the evaluator; `cases` are parts of paths
test-exports *cases="/":
    CASES="{{ cases }}" cargo test --release --lib every_law_of_the_benchmark -- --ignored --nocapture

# Regenerate notebooks-data/
tables:
    #!/bin/sh -eu
    for entry in box:256 box-two-boxes:16 palindrome:8 nim:6 kayles:200 dawson-chess:200 lasker-nim:100 \
        grundy:500 wythoff:24 euclid:24 fibonacci-nim:34 misere-nim:12; do
        for format in csv parquet; do
            {{ mexlab }} table "${entry%:*}" --size "${entry#*:}" --out "notebooks-data/${entry%:*}.$format"
        done
    done

# Regenerate reports/
reports:
    #!/bin/sh -eu
    for entry in box:512 palindrome:10 wythoff:60 kayles:240; do
        rm -rf "reports/${entry%:*}"
        {{ mexlab }} report "${entry%:*}" --size "${entry#*:}" --time 20 --out "reports/${entry%:*}"
    done
    # A fruitless search of two columns can reach the deadline, and would then not repeat exactly.
    rm -rf reports/grundy
    {{ mexlab }} report grundy --size 4000 --target sg --out reports/grundy

# Check the known formulas in conjectures/, each on the game of its name
conjectures:
    #!/bin/sh -eu
    for claim in conjectures/*.py; do
        game=$(basename "$claim" .py)
        printf '%-18s' "$game"
        {{ mexlab }} check "$game" "$claim"
    done

# Race the solver, and print the tables of docs/speed.md
bench *names:
    cargo bench --quiet --bench speed -- {{ names }}

# Run a sweep on a real single-node Slurm (Debian, as root)
test-slurm:
    cargo build --release
    scripts/test-slurm target/release/mexlab

# Score the miner on the problems whose laws are known; name sets or cases to run only those
laws *names:
    cargo build --release
    benches/laws/run.py {{ names }}

# Rewrite the generated pages of the manual, and the output of its examples
refresh:
    REFRESH=1 cargo test --release -p mexlab manual
