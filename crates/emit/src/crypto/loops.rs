//! Prints the loops over blocks. Trusted to mean what `lean/Limbsmith/Spec/Crypto/Loops.lean` says.

use limbsmith_checker::crypto::{ProvedFunction, ProvedKernel, Signature};
use limbsmith_ir::kernel::Access;

use super::{array, declaration};
use crate::rust::borrow;

/// The parameters, from the contract for one block: the state, the message or an array of them, and any key.
pub fn declarations(contract: &Signature) -> String {
    let Signature { buffers, streams, .. } = contract;
    let message = format!("{}[{}]", borrow(buffers[1].access), array(&buffers[1]));
    let messages = if *streams == 1 { message } else { format!("[{message}; {streams}]") };
    let mut list =
        vec![declaration(&buffers[0].name, &buffers[0]), format!("{}: {messages}", buffers[1].name)];
    list.extend(buffers.get(streams + 1).map(|key| declaration(&key.name, key)));
    list.join(", ")
}

/// One loop for each kernel. `call` gives the statement that calls a kernel with some arguments.
pub fn body(function: &ProvedFunction, call: impl Fn(&ProvedKernel, &[String]) -> String) -> String {
    let Signature { buffers, streams, .. } = function.signature();
    let (state, data, key) = (&buffers[0].name, &buffers[1].name, buffers.get(streams + 1));
    let mutable = if buffers[1].access == Access::In { "" } else { "_mut" };
    let mut lines = match streams {
        1 => vec![format!("let rest = {data}.as_flattened{mutable}();")],
        _ => vec![
            format!("assert!({data}.iter().all(|message| message.len() == {data}[0].len()));"),
            format!("let rest = {data}.map(|message| message.as_flattened());"),
        ],
    };
    for (index, kernel) in function.kernels().iter().enumerate() {
        let split = format!("as_chunks{mutable}::<{}>()", kernel.signature().buffers[1].count);
        let is_last = index + 1 == function.kernels().len();
        let mut arguments = vec![state.clone()];
        if *streams == 1 {
            lines.push(format!("let (spans, {}) = rest.{split};", if is_last { "_" } else { "rest" }));
            lines.push("for span in spans {".into());
            arguments.push("span".into());
        } else {
            lines.push(format!("let spans = rest.map(|message| message.{split}.0);"));
            lines.extend((!is_last).then(|| format!("let rest = rest.map(|message| message.{split}.1);")));
            lines.push("for i in 0..spans[0].len() {".into());
            lines.push("    let span = spans.map(|spans| &spans[i]);".into());
            arguments.extend((0..*streams).map(|stream| format!("span[{stream}]")));
        }
        arguments.extend(key.map(|key| key.name.clone()));
        lines.extend([format!("    {}", call(kernel, &arguments)), "}".into()]);
    }
    lines.iter().map(|line| format!("    {line}\n")).collect()
}
