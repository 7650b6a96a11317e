terraform {
  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = "~> 4.0"
    }
  }
}

variable "teams" {
  type        = set(string)
  description = "Each gets a workflow that sends its report."
}

variable "exclusive" {
  type        = bool
  description = "Whether workflows that are no longer listed are removed."
}

resource "azurerm_resource_group" "insight" {
  name     = "insight"
  location = "westeurope"
}

resource "azurerm_storage_account" "archive" {
  name                     = "insightarchive"
  resource_group_name      = azurerm_resource_group.insight.name
  location                 = azurerm_resource_group.insight.location
  account_tier             = "Standard"
  account_replication_type = "GRS"
}

module "reports" {
  source    = "./modules/reports"
  group     = azurerm_resource_group.insight.name
  archive   = azurerm_storage_account.archive.primary_blob_endpoint
  teams     = var.teams
  exclusive = var.exclusive
}
