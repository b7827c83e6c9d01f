//! A document as Markdown, in which users' text can start no markup.

use super::document::Block;

fn escaped(text: &str) -> String {
    let text = text.trim();
    let number = text.bytes().take_while(u8::is_ascii_digit).count();
    let mut out = String::new();
    for (at, c) in text.char_indices() {
        let opens_block = at == 0 && matches!(c, '-' | '+' | '=') || at == number && at > 0 && matches!(c, '.' | ')');
        match c {
            '&' => out += "&amp;",
            '<' => out += "&lt;",
            '>' => out += "&gt;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' => out.extend(['\\', c]),
            _ if opens_block => out.extend(['\\', c]),
            _ => out.push(c),
        }
    }
    out
}

fn block(block: &Block) -> String {
    let row = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let lines: Vec<String> = match block {
        Block::Section { text } => vec![format!("## {}", escaped(text))],
        Block::Law { target, status } => vec![format!("### {}: {}", escaped(target), escaped(status))],
        Block::Paragraph { text } => vec![escaped(text)],
        Block::Code { language, text } => {
            let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
            vec![format!("{fence}{language}"), text.clone(), fence]
        }
        Block::List { ordered, items } => {
            let bullet = |number: usize| if *ordered { format!("{number}.") } else { "-".into() };
            items.iter().zip(1..).map(|(item, number)| format!("{} {}", bullet(number), escaped(item))).collect()
        }
        Block::Table { header, numeric, rows } => {
            let cells = |cells: &Vec<String>| row(cells.iter().map(|cell| escaped(cell)).collect());
            let rule = row(numeric.iter().map(|&numeric| if numeric { "---:" } else { "---" }.to_owned()).collect());
            [cells(header), rule].into_iter().chain(rows.iter().map(cells)).collect()
        }
        Block::Chart { name, title, .. } => vec![format!("![{}]({name}.png)", escaped(title))],
        Block::Links { files } => {
            files.iter().map(|(name, about)| format!("- [{name}]({name}): {}", escaped(about))).collect()
        }
    };
    lines.join("\n")
}

pub fn write(title: &str, blocks: &[Block]) -> String {
    [format!("# {}", escaped(title))].into_iter().chain(blocks.iter().map(block)).collect::<Vec<_>>().join("\n\n")
        + "\n"
}
