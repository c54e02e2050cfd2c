//! Reads BIP2, real-time BIP and BIP1 models as networks of timed automata.
//!
//! Text is parsed, every declaration is checked, and then the root component is flattened: each atom
//! becomes a process, and each way in which a connector can fire becomes an interaction.
//!
//! This crate is a part of tacheck and has **no stable interface** of its own. Embedders use `tacheck::Model`.
//!
//! ```
//! let text = "
//!     package lamp
//!       port type Signal()
//!       atom type Lamp()
//!         clock x unit millisecond
//!         port Signal toggle()
//!         place Off, On
//!         initial to Off
//!         on toggle from Off to On do { x = 0; }
//!         on toggle from On to Off provided (x == 500) eager
//!       end
//!       compound type Room()
//!         component Lamp left(), right()
//!       end
//!     end";
//! let import = bip_import::read("lamp.bip", text, &bip_import::Options::new()).unwrap();
//! assert_eq!(import.network.processes()[1].name, "right");
//! assert_eq!(import.time_unit.as_deref(), Some("1 millisecond"));
//! ```

mod check;
mod import;
mod ir;
mod lower;
mod order;
mod packages;
mod problem;
mod syntax;
mod value;

pub use import::{Import, Lint, Options, lint, read};
