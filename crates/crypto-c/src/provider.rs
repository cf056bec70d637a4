//! The provider.

use std::ffi::{c_char, c_int};
use std::ptr::null;

use library::provider::Primitive;

use crate::names::{c_string, name, parse};
use crate::status::status;

#[unsafe(no_mangle)]
extern "C" fn limbsmith_primitive_at(index: usize) -> *const c_char {
    Primitive::ALL.get(index).map_or(null(), |primitive| c_string(primitive.name()))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_path(primitive: *const c_char) -> *const c_char {
    parse(primitive).map(Primitive::path).map_or(null(), c_string)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_path_at(primitive: *const c_char, index: usize) -> *const c_char {
    parse::<Primitive>(primitive)
        .ok()
        .and_then(|primitive| primitive.paths().nth(index))
        .map_or(null(), c_string)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_path_force(primitive: *const c_char, path: *const c_char) -> c_int {
    status(|| Ok(parse::<Primitive>(primitive)?.force(name(path)?)?))
}
