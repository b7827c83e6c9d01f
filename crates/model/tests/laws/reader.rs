//! Reads the printed text of a law back, with the usual precedence and no help from the printer.

use mexlab_model::Int;
use mexlab_model::law::{
    Binary as B, Driver, Expr, Fold, Function, LAW, Law, Loop, Name, Scope, Source, Type, Unary as U,
};

/// The law that its text states. What the text defines only in words is taken from the law itself.
pub fn read_back(law: &Law) -> Law {
    let (text, mut read) = (law.text(), law.clone());
    let mut lines: Vec<&str> = text.lines().collect();
    read.modulus = lines.pop_if(|line| line.starts_with("modulo ")).map(|line| line[7..].parse().unwrap());
    let (definitions, statement) = lines.split_at(lines.iter().position(|line| line.is_empty()).unwrap_or(0));
    let reader = |text: &str| Reader { rest: text.trim().to_owned(), target: law.target.clone() };
    let line = |start: String| definitions.iter().find_map(|line| line.strip_prefix(&start));
    for feature in read.main.features.iter_mut().filter(|feature| feature.meaning.is_empty()) {
        feature.value = reader(line(format!("{} = ", feature.name)).expect(&text)).whole(Reader::expression);
    }
    if let Some(line) = definitions.iter().find(|line| line.contains(", replace ") && !line.ends_with("))")) {
        read.main.repeat = read.main.repeat.map(|_| reader(line).whole(Reader::repeat));
    }
    for helper in
        read.helpers.iter_mut().filter(|f| f.meaning.is_empty() && f.features.is_empty() && f.repeat.is_none())
    {
        // One that only a definition in words calls is not shown.
        if let Some(line) = line(format!("{}(", helper.name)) {
            helper.body = reader(line.split_once(") = ").expect(&text).1).whole(|reader| reader.cases(helper));
        }
    }
    let cases: Vec<&str> = statement.iter().map(|line| line.trim()).filter(|line| !line.is_empty()).collect();
    let parameters = Vec::from_iter(law.main.parameters.iter().map(|(name, _)| &**name)).join(", ");
    let mut main = reader(&cases.join("; "));
    let _ = main.eat(&format!("{} = ", law.target)) || main.eat(&format!("{}({parameters}) = ", law.target));
    read.main.body = main.whole(|reader| reader.cases(&law.main));
    for (function, own) in read.helpers.iter_mut().chain([&mut read.main]).zip(law.functions()) {
        function.expressions_mut().into_iter().for_each(|e| join_sequences(e, &Scope::of(law, own)));
    }
    read
}

/// `+` joins sequences, as in Python.
fn join_sequences(expr: &mut Expr, scope: &Scope) {
    if let Expr::Each { item, source, filter } = expr {
        source.sequences_mut().into_iter().for_each(|seq| join_sequences(seq, scope));
        return [item].into_iter().chain(filter).for_each(|e| join_sequences(e, &scope.inside(source)));
    }
    expr.children_mut().into_iter().for_each(|child| join_sequences(child, scope));
    if let Expr::Binary(op @ B::Add, left, _) = expr
        && matches!(scope.type_of(left), Type::Seq(_))
    {
        *op = B::Concat;
    }
}

#[derive(Clone)]
pub struct Reader {
    pub rest: String,
    pub target: String,
}

/// From the loosest to the tightest. Each level groups to the left, and `mod` ranks as Python's `%` does.
const LEVELS: [&[(&str, B)]; 6] = [
    &[("| ", B::BitOr)],
    &[("xor ", B::BitXor)],
    &[("& ", B::BitAnd)],
    &[("<< ", B::Shl), (">> ", B::Shr)],
    &[("+ ", B::Add), ("- ", B::Sub)],
    &[("* ", B::Mul), ("// ", B::FloorDiv), ("/ ", B::Div), ("mod ", B::Mod)],
];

/// Whether the number is 2^i for some i from 0 up.
fn is_power_of_two(x: Expr) -> Expr {
    let power = Expr::int(1) << x.clone().unary(U::BitLength);
    x.clone().binary(B::Gt, 0).binary(B::And, power.binary(B::Eq, x * 2))
}

impl Reader {
    pub fn whole<T>(mut self, read: impl FnOnce(&mut Reader) -> T) -> T {
        let (text, value) = (self.rest.clone(), read(&mut self));
        assert_eq!(self.rest.trim(), "", "left over in {text}");
        value
    }

    fn eat(&mut self, words: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(words).map(str::to_owned);
        rest.map(|rest| self.rest = rest).is_some()
    }

    /// An operator between two operands has a space before it, which tells it from the bar that ends `|x|`.
    fn operator(&mut self, words: &str) -> bool {
        self.rest.starts_with(' ') && self.eat(words)
    }

    fn expect(&mut self, words: &str) {
        assert!(self.eat(words), "expected {words:?} at {:?}", self.rest);
    }

    fn word(&mut self) -> String {
        let rest = self.rest.trim_start();
        let (word, rest) = rest.split_at(rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len()));
        assert!(!word.is_empty(), "expected a word at {rest:?}");
        let word = word.to_owned();
        self.rest = rest.to_owned();
        word
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Reader) -> T) -> Vec<T> {
        let mut items = vec![item(self)];
        while !self.rest.starts_with(", replace ") && self.eat(", ") {
            items.push(item(self));
        }
        items
    }

    fn cases(&mut self, function: &Function) -> Expr {
        let mut condition = None;
        if self.eat("if ") {
            condition = Some(self.expression());
            self.expect(":");
        }
        self.eat("otherwise:");
        let mut value = self.verdict(function);
        if self.eat(", starting ") {
            return self.recurrence(function, value);
        }
        if self.rest.starts_with(", ") || self.rest.trim_start().starts_with("at ") {
            let values = [vec![value], if self.eat(", ") { self.list(Reader::sum) } else { Vec::new() }].concat();
            self.expect("at ");
            let key = self.sum();
            self.expect("= ");
            let keys = Expr::List(self.list(Reader::sum));
            value = Expr::List(values).binary(B::Index, keys.clone().binary(B::Find, key.clone()));
            condition = Some(key.binary(B::In, keys));
        }
        if self.eat("if ") {
            condition = Some(self.disjunction());
        }
        self.eat("otherwise");
        if self.eat(";") { condition.expect("a condition").choose(value, self.cases(function)) } else { value }
    }

    fn verdict(&mut self, function: &Function) -> Expr {
        let [no, yes] = if self.target == "win" {
            ["lose".into(), "win".into()]
        } else {
            [format!("not {}", self.target), self.target.clone()]
        };
        for (words, truth) in [(no, false), (yes, true)] {
            if function.returns == Type::Bool
                && !self.rest.trim_start().starts_with(&format!("{words}("))
                && self.eat(&words)
            {
                return if self.eat("iff ") { self.expression().choose(truth, !truth) } else { truth.into() };
            }
        }
        self.disjunction()
    }

    fn recurrence(&mut self, function: &Function, rule: Expr) -> Expr {
        let initial = self.list(|reader| {
            let above = reader.sum();
            if reader.eat("/") { above.binary(B::Div, reader.sum()) } else { above }
        });
        self.expect(&format!("at {} = ", function.parameters[0].0));
        let place = Expr::Var(function.parameters[0].0.clone()) - self.sum();
        place.clone().binary(B::Lt, initial.len() as i64).choose(Expr::List(initial).binary(B::Index, place), rule)
    }

    fn repeat(&mut self) -> Loop {
        let mut first = Vec::new();
        if self.eat("start with ") {
            let (start, rest) = self.rest.split_once(" and, ").map(|(a, b)| (a.to_owned(), b.to_owned())).unwrap();
            let assignment = |reader: &mut Reader| (reader.word(), reader.expect("= "), reader.expression());
            first = Reader { rest: start, ..self.clone() }.whole(|reader| reader.list(assignment));
            self.rest = rest;
        }
        let driver = if self.eat("for each ") {
            Driver::For(self.source())
        } else {
            (self.expect("while "), Driver::While(self.expression())).1
        };
        self.expect(", replace ");
        let start = |name: String| {
            (name.as_str().into(), first.iter().find(|own| own.0 == name).map_or(Expr::var(name), |own| own.2.clone()))
        };
        let state = self.list(Reader::word).into_iter().map(start).collect();
        self.expect("by ");
        Loop { state, driver, step: self.list(Reader::expression) }
    }

    pub fn expression(&mut self) -> Expr {
        let value = self.disjunction();
        if !self.eat("if ") {
            return value;
        }
        let condition = self.disjunction();
        self.expect("else ");
        condition.choose(value, self.expression())
    }

    fn disjunction(&mut self) -> Expr {
        let left = self.conjunction();
        if self.eat("or ") { left.binary(B::Or, self.disjunction()) } else { left }
    }

    fn conjunction(&mut self) -> Expr {
        let left = self.comparison();
        if self.eat("and ") { left.binary(B::And, self.conjunction()) } else { left }
    }

    fn comparison(&mut self) -> Expr {
        if self.eat("not ") {
            return !self.comparison();
        }
        let x = self.level(0);
        let power_or_zero = x.clone().binary(B::Eq, 0).binary(B::Or, is_power_of_two(x.clone()));
        let predicates = [
            ("is odd", "is even", (x.clone() % 2).binary(B::Eq, 1)),
            ("is prime", "is not prime", x.clone().unary(U::IsPrime)),
            ("is a power of 2", "is not a power of 2", is_power_of_two(x.clone())),
            ("= 2^i - 1", "is not of the form 2^i - 1", is_power_of_two(x.clone() + 1)),
            ("is 0 or a power of 2", "is neither 0 nor a power of 2", power_or_zero),
        ];
        for (yes, no, test) in predicates {
            if self.eat(yes) {
                return test;
            } else if self.eat(no) {
                return !test;
            }
        }
        if self.eat("not in ") {
            return !x.binary(B::In, self.level(0));
        }
        let relations = [
            ("= ", B::Eq),
            ("!= ", B::Ne),
            ("< ", B::Lt),
            ("<= ", B::Le),
            ("> ", B::Gt),
            (">= ", B::Ge),
            ("in ", B::In),
        ];
        match relations.into_iter().find(|(words, _)| self.operator(words)) {
            Some((_, op)) => x.binary(op, self.level(0)),
            None => x,
        }
    }

    fn sum(&mut self) -> Expr {
        self.level(0)
    }

    fn level(&mut self, level: usize) -> Expr {
        let Some(operators) = LEVELS.get(level) else { return self.signed() };
        let mut value = self.level(level + 1);
        while let Some((_, op)) = operators.iter().find(|(words, _)| self.operator(words)) {
            value = value.binary(*op, self.level(level + 1));
        }
        value
    }

    fn signed(&mut self) -> Expr {
        if self.eat("-") {
            return -self.signed();
        }
        let mut value = self.atom();
        loop {
            value = match self.rest.chars().next() {
                Some('!') if self.eat("!") => value.unary(U::Factorial),
                Some('^') if self.eat("^") => return value.binary(B::Pow, self.signed()),
                Some('[') if self.eat("[") => self.subscript(value),
                _ => return value,
            };
        }
    }

    fn subscript(&mut self, of: Expr) -> Expr {
        let end = |reader: &mut Reader| (!reader.rest.starts_with([':', ']'])).then(|| reader.expression());
        let start = end(self);
        let value = if self.eat(":") {
            let stop = end(self);
            of.slice(start, stop, if self.eat(":") { self.integer().to_i64().unwrap() } else { 1 })
        } else {
            of.binary(B::Index, start.unwrap())
        };
        self.expect("]");
        value
    }

    fn integer(&mut self) -> Int {
        if self.eat("-") { -&self.integer() } else { self.word().parse().unwrap() }
    }

    fn source(&mut self) -> Source {
        let is_pairs = self.eat("pairs ");
        let names: Vec<Name> = self.list(Reader::word).into_iter().map(Name::from).collect();
        let (x, y) = (names[0].clone(), names[names.len() - 1].clone());
        if self.eat("= ") {
            let Expr::Binary(B::Index, items, index) = self.signed() else { panic!("no index before {}", self.rest) };
            return Source::Enumerate(index.to_string().into(), x, *items);
        }
        self.expect(if is_pairs { "of " } else { "in " });
        match self.level(0) {
            items if is_pairs => Source::Pairs(x, y, items),
            Expr::Call(name, both) if *name == *"zip" => Source::Zip(x, y, both[0].clone(), both[1].clone()),
            items => Source::Items(x, items),
        }
    }

    /// The items before a closing bracket, and whether they are one comprehension.
    fn items(&mut self, close: &str) -> (Vec<Expr>, bool) {
        let mut items = if self.rest.starts_with(close) { Vec::new() } else { self.list(Reader::expression) };
        let is_each = self.eat("for ");
        if is_each {
            items = vec![items.remove(0).each(self.source(), self.eat("with ").then(|| self.expression()))];
        }
        self.expect(close);
        (items, is_each)
    }

    fn atom(&mut self) -> Expr {
        if self.eat("(") {
            let mut value = self.expression();
            if self.eat(", except at ") {
                let key = self.sum().into();
                self.expect("= ");
                let entries = self.list(|reader| (reader.integer(), (reader.expect("-> "), reader.integer()).1));
                value = Expr::Except { key, entries: entries.into(), otherwise: value.into() };
            }
            self.expect(")");
            return value;
        } else if self.eat("|") {
            return (self.expression().unary(U::Abs), self.expect("|")).0;
        } else if self.eat("[") {
            let (mut items, is_each) = self.items("]");
            return if is_each { items.remove(0) } else { Expr::List(items) };
        } else if self.eat("\"") {
            return (Expr::Char(self.rest.remove(0)), self.expect("\"")).0;
        }
        let name = self.word();
        if self.rest.starts_with('(') && self.eat("(") {
            let arguments = self.items(")").0;
            return self.call(&name, arguments);
        }
        name.parse().map(Expr::Int).or_else(|_| name.parse().map(Expr::Bool)).unwrap_or(Expr::var(name))
    }

    fn call(&self, name: &str, arguments: Vec<Expr>) -> Expr {
        fn named<T: Copy>(names: &str, operators: &[T], name: &str) -> Option<T> {
            names.split(' ').position(|own| own == name).map(|at| operators[at])
        }
        let unary = [
            U::Isqrt,
            U::BitLength,
            U::BitCount,
            U::PrimeFactors,
            U::Zeckendorf,
            U::Ord,
            U::Len,
            U::Sorted,
            U::Distinct,
            U::Runs,
            U::PrefixSums,
        ];
        let unary = named(
            "isqrt bit_length popcount prime_factors zeckendorf ord len sorted distinct runs prefix_sums",
            &unary,
            name,
        );
        let folds =
            [Fold::Sum, Fold::Product, Fold::Xor, Fold::BitOr, Fold::Gcd, Fold::Min, Fold::Max, Fold::Any, Fold::All];
        let fold = named("sum product xor bitwise_or gcd min max any all", &folds, name);
        let binary =
            [B::Inverse, B::Binomial, B::Valuation, B::Min, B::Max, B::Gcd, B::Digits, B::Count, B::Find, B::Range];
        let binary = named("inverse C valuation min max gcd digits count first_index range", &binary, name);
        match (name, &arguments[..]) {
            _ if name == self.target => Expr::call(LAW, arguments),
            (_, [x]) if let Some(op) = unary => x.clone().unary(op),
            (_, [x]) if let Some(fold) = fold => x.clone().fold(fold),
            (_, [x, y]) if let Some(op) = binary => x.clone().binary(op, y.clone()),
            (_, [x]) if let Some(Ok(base)) = name.strip_prefix('v').map(str::parse::<i64>) => {
                x.clone().binary(B::Valuation, base)
            }
            ("reversed", [x]) => x.clone().slice(None, None, -1),
            ("linear_recurrence", [c, a, i]) => Expr::recurrence(c.clone(), a.clone(), i.clone()),
            ("floor", [Expr::Binary(B::Mul, k, phi)]) if **phi == Expr::var("phi") => {
                let k = || (**k).clone();
                let root = (Expr::int(5) * k() * k()).unary(U::Isqrt);
                k().binary(B::Lt, 0).choose(k() - root.clone() - 1, k() + root) / 2
            }
            ("floor", [x]) => x.clone() / 1,
            _ => Expr::call(name, arguments),
        }
    }
}
