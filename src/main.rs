fn main() -> std::process::ExitCode {
    mexlab::cli::main()
}
