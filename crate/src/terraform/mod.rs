//! Terraform: read, evaluate, order, and hand each deployment to the ARM analysis.
