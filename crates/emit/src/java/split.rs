//! Lays out statements as a method, or as several if they are too many for the JIT compiler.
//!
//! HotSpot only interprets a method of more than 8,000 bytes of bytecode, and stops inlining into one that has
//! grown to that size. A longer kernel becomes parts that run in turn, with the statements in their order.
//! A variable that a later part reads travels through an array. It keeps its name, and if a part
//! changes it, that part saves it again.
//!
//! Start at [`Method::print`].

use std::collections::{HashMap, HashSet};

use super::api::javadoc;
use super::primitive;
use crate::comment::Block;

/// The most bytecode that a method may have, with the primitives that it inlines.
pub const LIMIT: usize = 7900;

/// What a method says before it calls its parts.
pub const IN_PARTS: &str = "// In parts, because HotSpot compiles no method of more than 8,000 bytes.";

/// The most bytecode that it takes to move a variable to or from the array.
const TRANSFER_SIZE: usize = 12;

/// The Java for one step of a kernel.
#[derive(Default)]
pub struct Statement {
    /// The comments before it.
    pub comments: Vec<String>,
    pub lines: Vec<String>,
    /// The variables that it defines or changes. All have the type of a word.
    pub defines: Vec<String>,
}

impl Statement {
    /// Its names, keywords and numbers.
    pub fn tokens(&self) -> impl Iterator<Item = &str> {
        let separates = |character: char| !character.is_ascii_alphanumeric() && character != '_';
        let code = self.lines.iter().filter(|line| !line.trim_start().starts_with("//"));
        code.flat_map(move |line| line.split(separates)).filter(|token| !token.is_empty())
    }

    /// A bound on its bytecode. A name or a number takes at most four bytes, an operator or a cast one, and `~` four.
    pub fn size(&self) -> usize {
        let token_size = |token| match primitive::ALL.iter().find(|primitive| primitive.name == token) {
            Some(primitive) => 3 + primitive.inlined_size,
            None if token == "int" || token == "long" => 1,
            None => 4,
        };
        let operator_size = |character| match character {
            '~' => 4,
            '+' | '-' | '*' | '&' | '|' | '^' | '<' | '>' | '[' => 1,
            _ => 0,
        };
        let operators = self.lines.iter().flat_map(|line| line.chars()).map(operator_size);
        self.tokens().map(token_size).chain(operators).sum()
    }
}

/// Everything about a private method but its statements.
pub struct Method<'a> {
    pub name: &'a str,
    /// The type of a word.
    pub word: &'a str,
    /// The type and name of each parameter.
    pub params: Vec<(String, String)>,
    /// The name and length of each local array.
    pub arrays: Vec<(String, usize)>,
    /// Whether the last statement returns an `int`.
    pub returns: bool,
    /// A free name, for the array that variables travel through.
    pub saved: String,
}

/// One of the methods that a kernel is printed as.
#[derive(Default)]
struct Part<'a> {
    lines: Vec<String>,
    /// The tokens of its statements so far, which include every variable that it has in scope.
    mentioned: HashSet<&'a str>,
    /// The variables that it has defined or changed, and that a later statement reads.
    pending: Vec<&'a str>,
    size: usize,
}

impl Method<'_> {
    /// The method and its parts, each after an empty line.
    pub fn print(&self, statements: &[Statement]) -> String {
        self.print_with_summary("A word-level program, printed step by step.", statements)
    }

    /// The same, with `summary` as the first sentence of the method's Javadoc.
    pub fn print_with_summary(&self, summary: &str, statements: &[Statement]) -> String {
        let Self { name, word, .. } = *self;
        let (mut parts, slots) = self.divide(statements);
        let mut arrays = self.arrays.clone();
        arrays.extend((slots > 0).then(|| (self.saved.clone(), slots)));
        let mut lines: Vec<String> =
            arrays.iter().map(|(array, len)| format!("{word}[] {array} = new {word}[{len}];")).collect();
        if let [only] = &mut parts[..] {
            lines.append(&mut only.lines);
            return self.definition(name, summary, &self.params, self.returns, &lines);
        }

        let mut buffers = self.params.clone();
        buffers.extend(arrays.into_iter().map(|(array, _)| (format!("{word}[]"), array)));
        lines.insert(0, IN_PARTS.to_owned());
        let mut definitions = String::new();
        for (index, part) in parts.iter().enumerate() {
            let is_needed =
                |buffer: &String| *buffer == self.saved || part.mentioned.contains(buffer.as_str());
            let params: Vec<_> = buffers.iter().filter(|(_, buffer)| is_needed(buffer)).cloned().collect();
            let arguments: Vec<&str> = params.iter().map(|(_, buffer)| buffer.as_str()).collect();
            let (part_name, returns) =
                (format!("{name}Part{}", index + 1), self.returns && index + 1 == parts.len());
            lines.push(format!(
                "{}{part_name}({});",
                if returns { "return " } else { "" },
                arguments.join(", ")
            ));
            let summary = format!("A part of {{@link #{name}}}.");
            definitions += &self.definition(&part_name, &summary, &params, returns, &part.lines);
        }
        self.definition(name, summary, &self.params, self.returns, &lines) + &definitions
    }

    /// Fills each part in turn. Also returns the length of the array that they need.
    fn divide<'s>(&self, statements: &'s [Statement]) -> (Vec<Part<'s>>, usize) {
        let Self { word, saved, .. } = self;
        let mut last_use = HashMap::new();
        for (index, statement) in statements.iter().enumerate() {
            last_use.extend(statement.tokens().map(|token| (token, index)));
        }
        let mut parts = Vec::new();
        let mut part = Part { size: TRANSFER_SIZE * self.arrays.len(), ..Part::default() };
        // The variable that was last saved in each place of the array.
        let mut slots: Vec<&str> = Vec::new();
        for (index, statement) in statements.iter().enumerate() {
            let most_transfers = part.pending.len() + statement.tokens().count();
            if part.size + statement.size() + TRANSFER_SIZE * most_transfers > LIMIT {
                // Saving comes after all of a part's reads, so a place that no later part reads is free.
                for &variable in &part.pending {
                    let own = slots.iter().position(|&held| held == variable);
                    let free = || slots.iter().position(|held| last_use[held] < index);
                    let slot = own.or_else(free).unwrap_or(slots.len());
                    slots.resize(slots.len().max(slot + 1), variable);
                    slots[slot] = variable;
                    part.lines.push(format!("{saved}[{slot}] = {variable};"));
                }
                parts.push(std::mem::take(&mut part));
            }
            if !statement.comments.is_empty() && !part.lines.is_empty() {
                part.lines.push(String::new());
            }
            part.lines.extend_from_slice(&statement.comments);
            for token in statement.tokens() {
                let is_new = part.mentioned.insert(token);
                if let Some(slot) = slots.iter().position(|&held| is_new && held == token) {
                    part.lines.push(format!("{word} {token} = {saved}[{slot}];"));
                    part.size += TRANSFER_SIZE;
                }
            }
            part.lines.extend_from_slice(&statement.lines);
            part.size += statement.size();
            part.pending.extend(statement.defines.iter().map(String::as_str));
            part.pending.retain(|variable| last_use[variable] > index);
        }
        parts.push(part);
        (parts, slots.len())
    }

    /// A method with Javadoc, which `-Xdoclint` wants even if it is private.
    fn definition(
        &self,
        name: &str,
        summary: &str,
        params: &[(String, String)],
        returns: bool,
        lines: &[String],
    ) -> String {
        let mut comment = Block::default();
        comment.text(summary).gap();
        for (kind, param) in params {
            let role = match kind.as_str() {
                _ if *param == self.saved => "the variables that pass between the parts",
                "byte[]" => "an encoded integer",
                "int" if param == "cond" => "1 or 0",
                "int" => "an unsigned integer",
                _ => "limbs",
            };
            comment.text(&format!("@param {param} {role}"));
        }
        if returns {
            comment.text("@return 1 or 0");
        }
        let params: Vec<String> = params.iter().map(|(kind, name)| format!("{kind} {name}")).collect();
        let body: String =
            lines.iter().map(|line| format!("        {line}").trim_end().to_owned() + "\n").collect();
        let (comment, result) = (javadoc(&comment, "    "), if returns { "int" } else { "void" });
        format!("\n{comment}    private static {result} {name}({}) {{\n{body}    }}\n", params.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variable_that_a_part_changes_is_saved_again() {
        let statement = |line: &str, defines: &[&str]| Statement {
            comments: vec![],
            lines: vec![line.to_owned()],
            defines: defines.iter().map(|&name| name.to_owned()).collect(),
        };
        let filler = || (0..LIMIT / 12).map(|_| statement("out[0] = 0;", &[]));
        let mut statements = vec![statement("int x = 1;", &["x"])];
        statements.extend(filler().chain([statement("x = 2;", &["x"])]).chain(filler()));
        statements.push(statement("out[1] = x;", &[]));
        let method = Method {
            name: "f",
            word: "int",
            params: vec![],
            arrays: vec![],
            returns: false,
            saved: "s".into(),
        };
        let text = method.print(&statements);
        let moves: Vec<&str> = text.lines().map(str::trim).filter(|line| line.contains('x')).collect();
        let (save, restore) = ("s[0] = x;", "int x = s[0];");
        assert_eq!(moves, ["int x = 1;", save, restore, "x = 2;", save, restore, "out[1] = x;"]);
    }
}
