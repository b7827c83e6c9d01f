mod export;
mod laws;
mod pages;
mod programs;
mod random;
mod tables;
mod terminal;
