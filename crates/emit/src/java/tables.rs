//! Prints constants as static fields, which nothing writes to.
//!
//! A literal array costs bytecode and room in the class's constant pool for each word, and the tables of roots
//! of unity can have more words than a class may. So a table of several entries is a text block, which is
//! parsed when the class is initialised.

use limbsmith_ir::WordSize;
use limbsmith_ir::routine::Table;

use super::api::{javadoc, literal};
use super::word_type;
use crate::comment::Block;
use crate::functions::word_rows;

/// One array of words, after an empty line.
pub fn words(name: &str, about: &str, words: &[u64], size: WordSize) -> String {
    let rows = word_rows(words, size, if size == WordSize::Bits64 { "L" } else { "" });
    let rows: String = rows.iter().map(|row| format!("        {row}\n")).collect();
    format!("{}[] {name} = {{\n{rows}    }};\n", opening(about, size))
}

/// A routine's table, after an empty line.
pub fn entries(name: &str, table: &Table, size: WordSize) -> String {
    if let [only] = &table.entries[..] {
        return words(name, &table.about, only, size);
    }
    let entry = |words: &Vec<u64>| {
        let rows = word_rows(words, size, "").join("\n            ");
        format!("        {}\n", rows.replace("0x", "").replace(',', ""))
    };
    let (count, text) = (table.entries.len(), String::from_iter(table.entries.iter().map(entry)));
    format!(
        "{}[][] {name} = parseTable({count}, \"\"\"\n{text}        \"\"\");\n",
        opening(&table.about, size)
    )
}

/// The definition of `parseTable`, if `code` calls it.
pub fn parser(size: WordSize, code: &str) -> String {
    if !code.contains("parseTable(") {
        return String::new();
    }
    let cast = if size == WordSize::Bits32 { "(int) " } else { "" };
    let template = include_str!("templates/parse_table.java");
    format!("\n{}", template.replace("@word@", word_type(size)).replace("@cast@", cast))
}

fn opening(about: &str, size: WordSize) -> String {
    let comment = javadoc(Block::default().text(&literal(about)), "    ");
    format!("\n{comment}    private static final {}", word_type(size))
}
