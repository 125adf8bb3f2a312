//! Tests that call the core directly, because they read thousands of inputs or need its byte-level answers.

mod damage;
mod damaged;
mod descriptors;
mod found_by_fuzzing;
mod layers;
mod listings;
mod machine_code;
mod pack;
mod packages;
mod sass;
mod scanning;
mod support;
mod tables;
