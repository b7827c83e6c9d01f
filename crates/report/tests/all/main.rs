mod export;
mod laws;
mod pages;
mod plans;
mod programs;
mod random;
mod tables;
mod terminal;
