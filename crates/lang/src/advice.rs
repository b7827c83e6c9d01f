//! What to write in place of something that is refused.

/// The candidate that `name` is most likely a slip for.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let (length, lower) = (name.chars().count(), name.to_lowercase());
    if length > 64 {
        return None;
    }
    let scored = candidates.into_iter().filter(|candidate| *candidate != name && candidate.len() <= 256);
    let scored = scored.map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate));
    scored.min().filter(|&(distance, _)| distance <= length / 3).map(|(_, candidate)| candidate)
}

/// For a name of Python's own that rules cannot use, or one from another language.
pub(crate) fn instead_of(path: &str) -> Option<&'static str> {
    Some(match path {
        "print" => "remove it, or move it under `if __name__ == \"__main__\":`; rules have no output",
        "input" | "open" | "exit" | "quit" | "eval" | "exec" | "compile" | "__import__" | "globals" | "locals"
        | "vars" | "getattr" | "setattr" | "breakpoint" => {
            "a game file cannot touch files, the network or the process; make inputs constants and use --set"
        }
        _ if path.starts_with("sys.") => "a game file cannot touch the process; make inputs constants and use --set",
        "float" | "math.inf" => "only a brute force has floats; for infinity write a large integer such as 10**18",
        "fractions.Fraction" => "a game works on integers; only a brute force, `def answer(...)`, has fractions",
        "math.sqrt" => "it gives a float; write math.isqrt(n), the square root rounded down",
        "math.log2" | "math.log" => "it gives a float; n.bit_length() - 1 is the binary logarithm rounded down",
        "math.log10" => "it gives a float; len(str(n)) - 1 is the decimal logarithm rounded down",
        "math.pow" => "it gives a float; write a ** b",
        "math.fabs" => "it gives a float; write abs(n)",
        "operator.truediv" => "it gives a float; write a // b",
        "collections.OrderedDict" => "write a dict, which keeps its order",
        "collections.namedtuple" | "typing.NamedTuple" => "write a plain tuple",
        "bytes" | "bytearray" => "write a string, or a list of integers",
        "hash" | "id" => "its value differs from run to run; use the object itself",
        "slice" => "write the slice in brackets, as in s[a:b]",
        "true" => "write True",
        "false" => "write False",
        "null" | "none" => "write None",
        "xrange" => "write range",
        _ => return None,
    })
}
