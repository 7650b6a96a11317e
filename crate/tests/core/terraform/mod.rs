//! Terraform configurations.
