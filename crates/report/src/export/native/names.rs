//! Identifiers that both compilers accept without a warning.

/// Keywords of both languages, macros of the C library, and what argument-dependent lookup would find in `std`.
const RESERVED: &str = "abstract alignas alignof and and_eq as asm assert async auto await become begin bitand \
    bitor bool box break case catch char char16_t char32_t char8_t class co_await co_return co_yield compl concept \
    const const_cast consteval constexpr constinit continue crate cref data decltype default delete do double dyn \
    dynamic_cast else empty end enum errno explicit export extern false final float fn for forward friend gen goto \
    i386 if impl in inline int known let linux long loop macro main match max memo min mod move mut mutable \
    namespace new noexcept not not_eq nullptr offsetof operator or or_eq override priv private protected pub public \
    ref register reinterpret_cast requires return self short signed size sizeof static static_assert static_cast \
    std stderr stdin stdout struct super swap switch template this thread_local throw trait true try type typedef \
    typeid typename typeof union unix unsafe unsigned unsized use using virtual void volatile wchar_t where while \
    words xor xor_eq yield";

/// Lower-case ASCII words joined by single underscores, or else `fallback`; and unlike any that `is_taken`.
pub fn identifier(wanted: &str, fallback: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let words: Vec<&str> = wanted.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut stem = words.join("_").to_ascii_lowercase();
    if !stem.starts_with(|c: char| c.is_ascii_alphabetic()) {
        stem.insert_str(0, fallback);
    }
    let is_free = |name: &String| !is_taken(name);
    if RESERVED.split(' ').any(|word| word == stem) || super::support::defines(&stem) {
        stem.push('_');
    }
    let numbered = (2..).map(|number| format!("{stem}{number}"));
    [stem.clone()].into_iter().chain(numbered).find(is_free).unwrap_or(stem)
}
