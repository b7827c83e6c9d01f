//! The functions and methods that rules may use, by name.

use mexlab_model::counted;

/// The Python parameters of a built-in or a method.
#[derive(Clone, Copy, Debug)]
pub struct Signature {
    /// How many arguments it needs.
    pub least: usize,
    /// How many it takes by position.
    pub most: usize,
    /// The names of its parameters from the first, or `_` for one that has none. If it takes any number by
    /// position, just the names of the keywords.
    pub names: &'static [&'static str],
}

impl Signature {
    pub const MANY: usize = usize::MAX;

    /// Says what is wrong with calling `name` with `count` arguments by position and these keywords.
    pub fn check(self, name: &str, count: usize, keywords: &[&str]) -> Result<(), String> {
        let mut needed = self.least;
        for keyword in keywords {
            match self.names.iter().position(|known| known == keyword && *known != "_") {
                None => return Err(format!("`{name}` takes no argument named `{keyword}` here")),
                Some(_) if self.most == MANY => {}
                Some(index) if index < count => return Err(format!("`{name}` is given `{keyword}` twice")),
                Some(index) => needed -= usize::from(index < self.least && needed > 0),
            }
        }
        if (needed..=self.most).contains(&count) {
            return Ok(());
        }
        let wanted = match self.most {
            MANY => format!("at least {}", counted(self.least, "argument")),
            most if most == self.least => counted(most, "argument"),
            most => format!("{} to {most} arguments", self.least),
        };
        Err(format!("`{name}` takes {wanted}, but is given {count}"))
    }
}

const MANY: usize = Signature::MANY;

macro_rules! named {
    ($(#[$doc:meta])* $type:ident { $($variant:ident $name:literal $least:literal $most:tt $($keyword:literal)*,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum $type { $($variant),* }

        impl $type {
            pub const ALL: &[$type] = &[$($type::$variant),*];

            /// With its module, if it has one: `math.gcd`.
            pub fn path(self) -> &'static str {
                match self { $($type::$variant => $name),* }
            }

            pub fn name(self) -> &'static str {
                self.path().rsplit('.').next().unwrap_or_default()
            }

            pub fn find(path: &str) -> Option<$type> {
                Self::ALL.iter().copied().find(|item| item.path() == path)
            }

            #[inline]
            pub fn signature(self) -> Signature {
                match self { $($type::$variant => Signature { least: $least, most: $most, names: &[$($keyword),*] }),* }
            }
        }
    };
}

named! {
    /// A function of Python itself or of one of the available modules.
    Builtin {
        Abs "abs" 1 1,
        All "all" 1 1,
        Any "any" 1 1,
        Bin "bin" 1 1,
        Bool "bool" 0 1,
        Chr "chr" 1 1,
        Dict "dict" 0 1,
        Divmod "divmod" 2 2,
        Enumerate "enumerate" 1 2 "iterable" "start",
        Filter "filter" 2 2,
        Float "float" 0 1,
        Format "format" 1 2,
        Frozenset "frozenset" 0 1,
        Hex "hex" 1 1,
        Int "int" 0 2 "_" "base",
        Isinstance "isinstance" 2 2,
        Iter "iter" 1 1,
        Len "len" 1 1,
        List "list" 0 1,
        Map "map" 2 MANY,
        Max "max" 1 MANY "key" "default",
        Min "min" 1 MANY "key" "default",
        Next "next" 1 2,
        Oct "oct" 1 1,
        Ord "ord" 1 1,
        Pow "pow" 2 3 "base" "exp" "mod",
        Print "print" 0 MANY "sep" "end" "flush",
        Range "range" 1 3,
        Repr "repr" 1 1,
        Reversed "reversed" 1 1,
        Round "round" 1 2 "number" "ndigits",
        Set "set" 0 1,
        Sorted "sorted" 1 1 "_" "key" "reverse",
        Str "str" 0 1,
        Sum "sum" 1 2 "_" "start",
        Tuple "tuple" 0 1,
        Type "type" 1 1,
        Zip "zip" 0 MANY "strict",
        Ceil "math.ceil" 1 1,
        Comb "math.comb" 2 2,
        Factorial "math.factorial" 1 1,
        Floor "math.floor" 1 1,
        Gcd "math.gcd" 0 MANY,
        Isqrt "math.isqrt" 1 1,
        Lcm "math.lcm" 0 MANY,
        Perm "math.perm" 1 2,
        Prod "math.prod" 1 1 "_" "start",
        Trunc "math.trunc" 1 1,
        Cos "math.cos" 1 1,
        Exp "math.exp" 1 1,
        Fabs "math.fabs" 1 1,
        FloatPow "math.pow" 2 2,
        Isinf "math.isinf" 1 1,
        Log "math.log" 1 2,
        Log10 "math.log10" 1 1,
        Log2 "math.log2" 1 1,
        Sin "math.sin" 1 1,
        Sqrt "math.sqrt" 1 1,
        Quotient "/" 2 2,
        Fraction "fractions.Fraction" 0 2 "numerator" "denominator",
        NoneType "types.NoneType" 0 0,
        Accumulate "itertools.accumulate" 1 2 "iterable" "func" "initial",
        Batched "itertools.batched" 2 2 "iterable" "n",
        Chain "itertools.chain" 0 MANY,
        ChainFromIterable "itertools.chain.from_iterable" 1 1,
        Combinations "itertools.combinations" 2 2 "iterable" "r",
        CombinationsWithReplacement "itertools.combinations_with_replacement" 2 2 "iterable" "r",
        Compress "itertools.compress" 2 2 "data" "selectors",
        Count "itertools.count" 0 2 "start" "step",
        Cycle "itertools.cycle" 1 1,
        Dropwhile "itertools.dropwhile" 2 2,
        Filterfalse "itertools.filterfalse" 2 2,
        Groupby "itertools.groupby" 1 2 "iterable" "key",
        Islice "itertools.islice" 2 4,
        Pairwise "itertools.pairwise" 1 1,
        Permutations "itertools.permutations" 1 2 "iterable" "r",
        Product "itertools.product" 0 MANY "repeat",
        Repeat "itertools.repeat" 1 2 "object" "times",
        Starmap "itertools.starmap" 2 2,
        Takewhile "itertools.takewhile" 2 2,
        Tee "itertools.tee" 1 2,
        ZipLongest "itertools.zip_longest" 0 MANY "fillvalue",
        Cache "functools.cache" 1 1,
        CmpToKey "functools.cmp_to_key" 1 2,
        LruCache "functools.lru_cache" 0 2 "maxsize" "typed",
        Partial "functools.partial" 1 MANY,
        Reduce "functools.reduce" 2 3,
        OpAdd "operator.add" 2 2,
        OpAbs "operator.abs" 1 1,
        OpAnd "operator.and_" 2 2,
        OpEq "operator.eq" 2 2,
        OpFloordiv "operator.floordiv" 2 2,
        OpGe "operator.ge" 2 2,
        OpGt "operator.gt" 2 2,
        OpItemgetter "operator.itemgetter" 1 MANY,
        OpLe "operator.le" 2 2,
        OpLshift "operator.lshift" 2 2,
        OpLt "operator.lt" 2 2,
        OpMod "operator.mod" 2 2,
        OpMul "operator.mul" 2 2,
        OpNe "operator.ne" 2 2,
        OpNeg "operator.neg" 1 1,
        OpNot "operator.not_" 1 1,
        OpOr "operator.or_" 2 2,
        OpPow "operator.pow" 2 2,
        OpRshift "operator.rshift" 2 2,
        OpSub "operator.sub" 2 2,
        OpTruediv "operator.truediv" 2 2,
        OpXor "operator.xor" 2 2,
        Counter "collections.Counter" 0 1,
        Defaultdict "collections.defaultdict" 0 2,
        Deque "collections.deque" 0 1,
        BisectLeft "bisect.bisect_left" 2 4 "a" "x" "lo" "hi" "key",
        BisectRight "bisect.bisect_right" 2 4 "a" "x" "lo" "hi" "key",
        InsortLeft "bisect.insort_left" 2 4 "a" "x" "lo" "hi" "key",
        InsortRight "bisect.insort_right" 2 4 "a" "x" "lo" "hi" "key",
        Heapify "heapq.heapify" 1 1,
        Heappop "heapq.heappop" 1 1,
        Heappush "heapq.heappush" 2 2,
        Heappushpop "heapq.heappushpop" 2 2,
        Heapreplace "heapq.heapreplace" 2 2,
        Nlargest "heapq.nlargest" 2 2 "n" "iterable" "key",
        Nsmallest "heapq.nsmallest" 2 2 "n" "iterable" "key",
        Copy "copy.copy" 1 1,
        Deepcopy "copy.deepcopy" 1 1,
        SetRecursionLimit "sys.setrecursionlimit" 1 1,
        DictFromKeys "dict.fromkeys" 1 2,
        StrMaketrans "str.maketrans" 1 3,
    }
}

impl Builtin {
    /// Whether only a brute force may use it. Games and claims have no floats.
    pub fn needs_brute_force(self) -> bool {
        use Builtin::*;
        matches!(
            self,
            Float | Print | Cos | Exp | Fabs | FloatPow | Isinf | Log | Log10 | Log2 | Sin | Sqrt | OpTruediv
        )
    }
}

named! {
    /// A method of an integer, a string or a collection. Its signature leaves out the receiver.
    Method {
        Add "add" 1 1,
        Append "append" 1 1,
        Appendleft "appendleft" 1 1,
        AsIntegerRatio "as_integer_ratio" 0 0,
        BitCount "bit_count" 0 0,
        BitLength "bit_length" 0 0,
        CacheClear "cache_clear" 0 0,
        Capitalize "capitalize" 0 0,
        Center "center" 1 2,
        Clear "clear" 0 0,
        Contains "__contains__" 1 1,
        Copy "copy" 0 0,
        Count "count" 1 3,
        Denominator "denominator" 0 0,
        Difference "difference" 0 MANY,
        DifferenceUpdate "difference_update" 0 MANY,
        Discard "discard" 1 1,
        Elements "elements" 0 0,
        Endswith "endswith" 1 3,
        Extend "extend" 1 1,
        Extendleft "extendleft" 1 1,
        Find "find" 1 3,
        Format "format" 0 MANY,
        Get "get" 1 2,
        Getitem "__getitem__" 1 1,
        Index "index" 1 3,
        Insert "insert" 2 2,
        Intersection "intersection" 0 MANY,
        IntersectionUpdate "intersection_update" 0 MANY,
        IsInteger "is_integer" 0 0,
        Isalnum "isalnum" 0 0,
        Isalpha "isalpha" 0 0,
        Isdecimal "isdecimal" 0 0,
        Isdigit "isdigit" 0 0,
        Isdisjoint "isdisjoint" 1 1,
        Islower "islower" 0 0,
        Isnumeric "isnumeric" 0 0,
        Isspace "isspace" 0 0,
        Issubset "issubset" 1 1,
        Issuperset "issuperset" 1 1,
        Isupper "isupper" 0 0,
        Items "items" 0 0,
        Join "join" 1 1,
        Keys "keys" 0 0,
        LimitDenominator "limit_denominator" 0 1 "max_denominator",
        Ljust "ljust" 1 2,
        Lower "lower" 0 0,
        Lstrip "lstrip" 0 1,
        MostCommon "most_common" 0 1 "n",
        Numerator "numerator" 0 0,
        Partition "partition" 1 1,
        Pop "pop" 0 2,
        Popitem "popitem" 0 0,
        Popleft "popleft" 0 0,
        Remove "remove" 1 1,
        Removeprefix "removeprefix" 1 1,
        Removesuffix "removesuffix" 1 1,
        Replace "replace" 2 3,
        Reverse "reverse" 0 0,
        Rfind "rfind" 1 3,
        Rindex "rindex" 1 3,
        Rjust "rjust" 1 2,
        Rotate "rotate" 0 1,
        Rpartition "rpartition" 1 1,
        Rsplit "rsplit" 0 2 "sep" "maxsplit",
        Rstrip "rstrip" 0 1,
        Setdefault "setdefault" 1 2,
        Sort "sort" 0 0 "key" "reverse",
        Split "split" 0 2 "sep" "maxsplit",
        Splitlines "splitlines" 0 0,
        Startswith "startswith" 1 3,
        Strip "strip" 0 1,
        Subtract "subtract" 1 1,
        Swapcase "swapcase" 0 0,
        SymmetricDifference "symmetric_difference" 1 1,
        SymmetricDifferenceUpdate "symmetric_difference_update" 1 1,
        Total "total" 0 0,
        Translate "translate" 1 1,
        Union "union" 0 MANY,
        Update "update" 0 MANY,
        Upper "upper" 0 0,
        Values "values" 0 0,
        Zfill "zfill" 1 1,
    }
}
