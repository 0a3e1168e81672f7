//! Scenarios as text, in the form that ts-system-tools introduced.
//!
//! A line is an optional `(hex offset)`, an opcode and an optional quoted argument, with the escapes
//! `\n \t \r \\ \" \/ \xH \xHH`. `#` starts a comment. An instruction written with a number for its
//! opcode is taken as it stands, unchecked.
//!
//! What that form cannot say goes in comments that start with `#@`, so other tools can still read
//! the listing:
//!
//! | Directive | Meaning |
//! | --- | --- |
//! | `#@ version 1` | the version of these directives |
//! | `#@ operator "<" 13` | an operator's type number |
//! | `#@ variable "name"` | the next row of the variable table |
//! | `#@ 0000…` after `if` or `set` | its records in hex, used for as long as they spell the quoted text |
//! | `#@ frame`, `#@ no-frame` | a frame starts here, or does not, against the rule |
//! | `#@ rows`, then `#@ row "name" offset count frames…` | a scene table that follows no rule, in hex |
//! | `#@ terminator "…"`, `#@ trailer "…"` | the bytes after the instructions, and after the program |
//! | `#@ decrypted` | the program is not to be encrypted |
//!
//! ```
//! use tssystem::listing::{self, Detail};
//!
//! let scenario = listing::assemble("scene \"a\"\njump \"a\"", &Default::default()).unwrap();
//! assert!(listing::print(&scenario, Detail::Exact).contains("(00000009)   jump            \"a\""));
//!
//! let errors = listing::assemble("scene \"a\"\njump \"b\"", &Default::default()).unwrap_err();
//! assert_eq!(errors[0].to_string(), "line 2: the scene `b` is not defined");
//! ```

mod assemble;
mod faults;
mod print;
mod syntax;

pub use assemble::{ListingError, assemble};
pub use faults::{Fault, faults};
pub use print::{Detail, print};

const VERSION: u32 = 1;

/// The opcode 0 that an assembled program ends with.
const TERMINATOR: [u8; 4] = [0; 4];
