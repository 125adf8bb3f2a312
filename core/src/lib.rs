//! Reads the GPU code in a binary.
#![no_std]
