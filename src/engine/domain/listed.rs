//! Conditions that the text of `positions` suggests, as Python over the table's inputs.
//!
//! These are guesses. The caller keeps those that compile and that every row meets, so a guess that mentions
//! `size` or misreads a name does no harm.

use std::collections::HashMap;

use mexlab_lang::{Builtin, Expr, ExprKind, Method, Node, Program, Stmt, StmtKind, Target, VariableId};

/// One way in which `positions` gives a row.
struct Reader<'a> {
    program: &'a Program,
    /// The column that each local variable becomes.
    columns: HashMap<VariableId, &'a str>,
    /// What each variable that is assigned once stands for.
    values: &'a HashMap<VariableId, &'a Expr>,
    guesses: Vec<String>,
}

pub fn guesses(program: &Program, inputs: &[&str]) -> Vec<String> {
    let Some(positions) = program.function_named("positions") else { return Vec::new() };
    let (mut rows, mut sources, mut loops, mut tests) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut values = HashMap::new();
    let mut visit = |node| match node {
        Node::Stmt(Stmt { kind, .. }) => match kind {
            StmtKind::Yield(row) => rows.push(row),
            StmtKind::YieldFrom(source) | StmtKind::Return(source) => match &source.kind {
                ExprKind::Comprehension(comprehension) => rows.push(&comprehension.element),
                _ => sources.push(source),
            },
            StmtKind::For { target, iterable, .. } => loops.push((target, iterable)),
            StmtKind::If { test, .. } => tests.push(test),
            StmtKind::Assign { targets, value } => {
                if let [Target::Variable(id)] = targets[..]
                    && program.variable(id).bindings == 1
                {
                    values.insert(id, value);
                }
            }
            _ => {}
        },
        Node::Expr(Expr { kind: ExprKind::Comprehension(comprehension), .. }) => {
            for clause in &comprehension.clauses {
                loops.push((&clause.target, &clause.iterable));
                tests.extend(&clause.conditions);
            }
        }
        _ => {}
    };
    positions.body.iter().for_each(|stmt| Node::Stmt(stmt).walk(&mut visit));

    let mut reader = Reader { program, columns: HashMap::new(), values: &values, guesses: Vec::new() };
    for source in sources {
        reader.row_of(&inputs.iter().map(|&name| Some(name)).collect::<Vec<_>>(), source);
    }
    reader.constants(&rows, inputs);
    for row in rows {
        reader.read_row(row, inputs);
        for (target, iterable) in &loops {
            reader.target(target, iterable);
        }
        tests.iter().for_each(|test| reader.test(test));
    }
    let mut guesses = reader.guesses;
    let mut seen = std::collections::HashSet::new();
    guesses.retain(|guess| seen.insert(guess.clone()));
    guesses
}

/// The variable, if the expression is one, or is one turned into a tuple or a string.
fn variable(expr: &Expr) -> Option<VariableId> {
    match &expr.kind {
        ExprKind::Variable(id) => Some(*id),
        ExprKind::Method { method: Method::Join, arguments, .. } => variable(arguments.positional.first()?),
        _ => variable(call(expr).filter(|call| call.0 == Builtin::Tuple)?.1.first()?),
    }
}

fn call(expr: &Expr) -> Option<(Builtin, &[Expr])> {
    let ExprKind::Call { callee, arguments } = &expr.kind else { return None };
    if let ExprKind::Builtin(builtin) = callee.kind { Some((builtin, &arguments.positional)) } else { None }
}

/// Whether it is a number, a name, or a name plus a number. The rows themselves show comparisons with those.
fn is_plain(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Int(_) | ExprKind::Bool(_) | ExprKind::Variable(_) => true,
        ExprKind::Binary(mexlab_lang::BinaryOp::Add, a, b) => {
            is_plain(a) && matches!(&b.kind, ExprKind::Int(n) if n.to_i64() == Some(1))
        }
        _ => false,
    }
}

impl<'a> Reader<'a> {
    /// Guesses that a part which each row writes as a number is one of those numbers.
    fn constants(&mut self, rows: &[&Expr], inputs: &[&str]) {
        for (place, name) in inputs.iter().enumerate() {
            let number = |row: &&Expr| match &row.kind {
                ExprKind::Tuple(parts) if let ExprKind::Int(n) = &parts.get(place)?.kind => Some(n.to_string()),
                _ => None,
            };
            let numbers = rows
                .iter()
                .map(number)
                .collect::<Option<Vec<_>>>()
                .filter(|numbers| numbers.iter().any(|n| *n != numbers[0]));
            self.guesses.extend(numbers.map(|numbers| format!("{name} in ({})", numbers.join(", "))));
        }
    }

    fn read_row(&mut self, row: &Expr, inputs: &[&'a str]) {
        let parts = match &row.kind {
            ExprKind::Tuple(parts) if inputs.len() > 1 => &parts[..],
            _ if inputs.len() > 1 => &[],
            _ => std::slice::from_ref(row),
        };
        self.columns = parts.iter().zip(inputs).filter_map(|(part, &name)| Some((variable(part)?, name))).collect();
        for (part, name) in parts.iter().zip(inputs) {
            let is_empty = matches!(&part.kind, ExprKind::Tuple(items) if items.is_empty());
            if variable(part).is_none() && !is_empty && !matches!(part.kind, ExprKind::Int(_) | ExprKind::Bool(_)) {
                self.guesses.push(format!("{name} == {}", self.operand(part)));
            }
        }
    }

    /// The source text, with columns in place of the variables that become them.
    fn text(&self, expr: &Expr) -> String {
        let mut renamed = Vec::new();
        Node::Expr(expr).walk(&mut |node| {
            if let Node::Expr(Expr { kind: ExprKind::Variable(id), span }) = node
                && span.start >= expr.span.start
            {
                renamed.extend(self.columns.get(id).map(|name| (span.start..span.end, name)));
            }
        });
        renamed.sort_by_key(|(place, _)| std::cmp::Reverse(place.start));
        let mut text = self.program.text(expr.span).to_owned();
        for (place, name) in renamed {
            let place = (place.start - expr.span.start) as usize..(place.end - expr.span.start) as usize;
            if text.get(place.clone()).is_some() {
                text.replace_range(place, name);
            }
        }
        text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
    }

    /// The text, fit to stand beside a comparison.
    fn operand(&self, expr: &Expr) -> String {
        use ExprKind::{And, Compare, If, Or};
        let is_loose = matches!(expr.kind, And(_) | Or(_) | Compare { .. } | If { .. });
        if is_loose { format!("({})", self.text(expr)) } else { self.text(expr) }
    }

    /// A test either keeps rows or skips them.
    fn test(&mut self, test: &Expr) {
        match &test.kind {
            ExprKind::And(parts) => parts.iter().for_each(|part| self.keeps(part)),
            _ => self.keeps(test),
        }
        if !is_plain_comparison(test) {
            self.guesses.push(format!("not ({})", self.text(test)));
        }
    }

    fn keeps(&mut self, test: &Expr) {
        if !is_plain_comparison(test) {
            self.guesses.push(self.text(test));
        }
    }

    fn target(&mut self, target: &Target, source: &Expr) {
        let column = |target: &Target| match target {
            Target::Variable(id) => self.columns.get(id).copied(),
            _ => None,
        };
        let names: Vec<_> = match target {
            Target::Unpack { targets, .. } => targets.iter().map(column).collect(),
            _ => vec![column(target)],
        };
        self.row_of(&names, source);
    }

    /// Guesses for columns that together are one item of `source`.
    fn row_of(&mut self, names: &[Option<&str>], source: &Expr) {
        if let [Some(name)] = names {
            let guesses = self.membership(name, source);
            return self.guesses.extend(guesses);
        }
        let pools = pools(source);
        for (name, pool) in names.iter().zip(pools.iter().cycle()) {
            let guesses = name.map(|name| self.membership(name, pool));
            self.guesses.extend(guesses.into_iter().flatten());
        }
    }

    /// What follows from `name in source`, beyond what the rows themselves show.
    fn membership(&self, name: &str, source: &Expr) -> Vec<String> {
        if let Some(value) = variable(source).and_then(|id| self.values.get(&id))
            && variable(value).is_none()
        {
            return self.membership(name, value);
        }
        match (call(source), pools(source)) {
            (Some((Builtin::Range, ends)), _) => {
                let (low, high) = if ends.len() == 1 { (None, ends.first()) } else { (ends.first(), ends.get(1)) };
                let low = low.filter(|low| !is_plain(low)).map(|low| format!("{name} >= {}", self.operand(low)));
                let is_shown = |high: &&Expr| is_plain(high) && !self.is_constant(high);
                let high = high.filter(|high| !is_shown(high)).map(|high| format!("{name} < {}", self.operand(high)));
                low.into_iter().chain(high).collect()
            }
            (_, [pool]) => {
                let each = self.membership("item", pool).into_iter();
                each.map(|test| format!("all({test} for item in {name})")).collect()
            }
            // The rows show their alphabet, and a call may list far too much to search.
            _ if matches!(source.kind, ExprKind::Str(_) | ExprKind::Call { .. }) => Vec::new(),
            _ => vec![format!("{name} in {}", self.operand(source))],
        }
    }

    fn is_constant(&self, expr: &Expr) -> bool {
        let mut is_constant = true;
        Node::Expr(expr).walk(&mut |node| {
            if let Node::Expr(Expr { kind: ExprKind::Variable(id), .. }) = node {
                is_constant &= self.program.variable(*id).global;
            }
        });
        is_constant
    }
}

/// What the items of each tuple are drawn from, if the expression is one of `itertools`' choices.
fn pools(source: &Expr) -> &[Expr] {
    use Builtin::{Combinations, CombinationsWithReplacement, Permutations, Product};
    match call(source) {
        Some((Product, pools)) => pools,
        Some((Combinations | CombinationsWithReplacement | Permutations, [pool, ..])) => std::slice::from_ref(pool),
        _ => &[],
    }
}

/// Whether it compares two names, which the rows themselves show.
fn is_plain_comparison(test: &Expr) -> bool {
    let is_name = |expr: &Expr| matches!(expr.kind, ExprKind::Variable(_));
    let ExprKind::Compare { first, rest } = &test.kind else { return false };
    let is_membership = |op| matches!(op, mexlab_lang::CompareOp::In | mexlab_lang::CompareOp::NotIn);
    is_name(first) && matches!(&rest[..], [(op, second)] if !is_membership(*op) && is_name(second))
}
