//! Seeded, well-typed expressions over the parameters `a`, `b`, `flag`, `t`, `s` and `rows`.

use fastrand::Rng;
use mexlab_model::law::{Binary as B, Expr, Fold, Source, Type, Unary as U};
use mexlab_model::{Int, Value};

pub const ARITHMETIC: [B; 15] = [
    B::Add,
    B::Sub,
    B::Mul,
    B::FloorDiv,
    B::Mod,
    B::Pow,
    B::Shl,
    B::Shr,
    B::BitAnd,
    B::BitOr,
    B::BitXor,
    B::Min,
    B::Max,
    B::Gcd,
    B::Valuation,
];
pub const RELATIONS: [B; 8] = [B::Eq, B::Ne, B::Lt, B::Le, B::Gt, B::Ge, B::And, B::Or];
pub const ON_NUMBERS: [U; 7] = [U::Neg, U::Not, U::Abs, U::Isqrt, U::BitLength, U::BitCount, U::IsPrime];
pub const FOLDS: [Fold; 9] =
    [Fold::Sum, Fold::Product, Fold::Xor, Fold::BitOr, Fold::Gcd, Fold::Min, Fold::Max, Fold::Any, Fold::All];

pub const LARGEST: i64 = 1_000_000_000_000_000_000;

pub fn parameters() -> Vec<(&'static str, Type)> {
    let rows = Type::Seq(Box::new(Type::integers()));
    vec![
        ("a", Type::Int),
        ("b", Type::Int),
        ("flag", Type::Bool),
        ("t", Type::integers()),
        ("s", Type::string()),
        ("rows", rows),
    ]
}

pub fn value(rng: &mut Rng, kind: &Type) -> Value {
    match kind {
        Type::Int | Type::Fraction => match rng.u8(0..8) {
            0 => {
                [LARGEST, -LARGEST, 999_999_999_999_999_989, 999_999_937 * 999_999_929, 3_215_031_751][rng.usize(0..5)]
            }
            1 => rng.i64(-LARGEST..=LARGEST),
            2 => (1 << rng.u32(0..60)) - rng.i64(0..2),
            3 => rng.i64(-130..130),
            _ => rng.i64(-4..8),
        }
        .into(),
        Type::Bool => rng.bool().into(),
        Type::Char => unreachable!("a position holds characters only in strings"),
        Type::Seq(item) if **item == Type::Char => {
            (0..rng.usize(0..7)).map(|_| ['0', '1', '1', '\''][rng.usize(0..4)]).collect::<String>().as_str().into()
        }
        Type::Seq(item) => (0..rng.usize(0..6)).map(|_| value(rng, item)).collect(),
    }
}

pub struct Generator {
    rng: Rng,
    /// The integer variables in reach.
    numbers: Vec<&'static str>,
}

impl Generator {
    pub fn new(seed: u64) -> Generator {
        Generator { rng: Rng::with_seed(seed), numbers: vec!["a", "b", "flag"] }
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn small(&mut self, depth: u32) -> Expr {
        self.number(depth) % self.rng.i64(2..7) - self.rng.i64(0..3)
    }

    pub fn number(&mut self, depth: u32) -> Expr {
        let Some(d) = depth.checked_sub(1) else {
            return match self.rng.u8(0..6) {
                0 => self.pick(&[2_000_000_000, -2_147_483_648, 1 << 40, 100_000]).into(),
                1 | 2 => self.rng.i64(-2..6).into(),
                _ => Expr::var(self.pick(&self.numbers.clone())),
            };
        };
        let some = self.rng.u32(0..=d);
        match self.rng.u8(0..21) {
            0..=4 => match self.pick(&ARITHMETIC) {
                op @ (B::Pow | B::Shl | B::Shr) => self.number(d).binary(op, self.small(some) + 2),
                op => self.number(d).binary(op, self.number(some)),
            },
            5 | 6 => self.number(some).binary(self.pick(&RELATIONS), self.number(d)),
            7 => self.number(d).unary(self.pick(&ON_NUMBERS[..6])),
            8 => self.number(some).choose(self.number(d), self.number(some)),
            9 | 10 => self.integers(d).fold(self.pick(&FOLDS)),
            11 => self.integers(d).binary(self.pick(&[B::Count, B::Find]), self.number(some)),
            12 => self.integers(d).binary(B::Index, self.small(some)),
            13 => self.number(some).binary(B::In, self.integers(d)),
            14 => self.integers(d).binary(self.pick(&[B::Eq, B::Ne]), self.integers(some)),
            15 => self.string(d).binary(self.pick(&[B::Count, B::Find]), Expr::Char(self.pick(&['1', '\'']))),
            16..=18 => {
                let is_text = self.rng.bool();
                let (rows, row) = (self.rows(d, is_text), self.row(some, is_text));
                match self.rng.u8(0..4) {
                    0 => row.binary(B::In, rows),
                    1 => rows.binary(self.pick(&[B::Count, B::Find]), row),
                    2 => rows.binary(self.pick(&[B::Eq, B::Ne]), self.rows(some, is_text)),
                    _ => {
                        let count = rows.clone().binary(B::Count, Expr::var("row")) * Expr::var("row").unary(U::Len);
                        count.each(Source::Items("row".into(), rows), None).fold(Fold::Sum)
                    }
                }
            }
            19 => self.fraction(d).binary(self.pick(&[B::FloorDiv, B::Lt, B::Eq, B::And]), self.fraction(some)),
            _ => Expr::Except {
                key: Box::new(self.small(some)),
                entries: [(-1, 7), (2, -3)].map(|(key, value)| (Int::Small(key), Int::Small(value))).into(),
                otherwise: Box::new(self.number(d)),
            },
        }
    }

    fn fraction(&mut self, depth: u32) -> Expr {
        let Some(d) = depth.checked_sub(1) else { return self.small(0).binary(B::Div, self.rng.i64(1..5)) };
        match self.rng.u8(0..6) {
            0 => self.small(d),
            1 => self.fraction(d).unary(self.pick(&[U::Neg, U::Abs])),
            2 => self.number(0).choose(self.fraction(d), self.small(0)),
            3 => Expr::List(vec![self.fraction(d), self.small(0)]).fold(self.pick(&[
                Fold::Sum,
                Fold::Product,
                Fold::Min,
            ])),
            _ => {
                self.fraction(d).binary(self.pick(&[B::Add, B::Sub, B::Mul, B::Div, B::Mod, B::Max]), self.fraction(0))
            }
        }
    }

    fn row(&mut self, depth: u32, is_text: bool) -> Expr {
        if is_text { self.string(depth) } else { self.integers(depth) }
    }

    /// A list of strings, or of lists of integers.
    fn rows(&mut self, depth: u32, is_text: bool) -> Expr {
        let Some(d) = depth.checked_sub(1) else {
            return if is_text { Expr::var("s").unary(U::Runs) } else { Expr::var("rows") };
        };
        match self.rng.u8(0..7) {
            0 => Expr::List(vec![self.row(d, is_text), self.row(0, is_text)]),
            1 => self.rows(d, is_text).unary(self.pick(&[U::Sorted, U::Distinct])),
            2 => self.rows(d, is_text).binary(B::Concat, self.rows(0, is_text)),
            3 => self.number(0).choose(self.rows(d, is_text), self.rows(0, is_text)),
            4 => {
                let inner = self.rows(d, is_text);
                self.sliced(inner, 0)
            }
            5 => {
                let rows = Source::Items("row".into(), self.rows(d, is_text));
                self.sliced(Expr::var("row"), 0).each(rows, Some(Expr::var("row").unary(U::Len)))
            }
            _ => {
                let pairs = Source::Zip("p".into(), "q".into(), self.row(d, is_text), self.row(0, is_text));
                Expr::List(vec![Expr::var("p"), Expr::var("q")]).each(pairs, None)
            }
        }
    }

    fn sliced(&mut self, seq: Expr, depth: u32) -> Expr {
        let [start, stop] = [(); 2].map(|()| self.rng.bool().then(|| self.number(depth)));
        seq.slice(start, stop, self.pick(&[1, 2, -1, -2]))
    }

    fn string(&mut self, depth: u32) -> Expr {
        let Some(d) = depth.checked_sub(1) else { return Expr::var("s") };
        let inner = self.string(d);
        match self.rng.u8(0..5) {
            0 => self.sliced(inner, 0),
            1 => inner.unary(self.pick(&[U::Sorted, U::Distinct])),
            2 => inner.binary(B::Concat, Expr::List(vec![Expr::Char('1')])),
            3 => self.number(d).choose(inner, Expr::var("s")),
            _ => Expr::var("c").each(Source::Items("c".into(), inner), Some(self.number(0))),
        }
    }

    fn integers(&mut self, depth: u32) -> Expr {
        let Some(d) = depth.checked_sub(1) else {
            return if self.rng.u8(0..4) == 0 { Expr::table([3_i64, -1, 3, 0]) } else { Expr::var("t") };
        };
        match self.rng.u8(0..12) {
            0 => {
                let inner = self.integers(d);
                self.sliced(inner, d)
            }
            1 => self.integers(d).unary(self.pick(&[U::Sorted, U::Distinct, U::PrefixSums])),
            2 => self.integers(d).binary(B::Concat, self.integers(0)),
            3 => self.small(d).binary(B::Range, self.small(0) + 2),
            4 => Expr::List((0..self.rng.u8(0..3)).map(|_| self.number(d)).collect()),
            5 => self.number(0).choose(self.integers(d), self.integers(0)),
            6 => Expr::var("rows").binary(B::Index, self.small(0)),
            7 => Expr::var("run").unary(U::Len).each(Source::Items("run".into(), self.string(d).unary(U::Runs)), None),
            _ => {
                let (x, y) = (self.pick(&["x", "a", "i"]), self.pick(&["y", "total"]));
                let source = match self.rng.u8(0..4) {
                    0 => Source::Items(x.into(), self.integers(d)),
                    1 => Source::Enumerate(x.into(), y.into(), self.integers(d)),
                    2 => Source::Zip(x.into(), y.into(), self.integers(d), self.integers(0)),
                    _ => Source::Pairs(x.into(), y.into(), self.integers(d)),
                };
                let outer = self.numbers.len();
                self.numbers.extend(&[x, y][..source.names().len()]);
                let each = self.number(d).each(source, self.rng.bool().then(|| self.number(d.min(1))));
                self.numbers.truncate(outer);
                each
            }
        }
    }
}
