//! The built broker on its real socket, with the tests as its host and its clients.
#![cfg(test)]

mod admission;
mod durability;
mod jobs;
mod startup;
mod support;
