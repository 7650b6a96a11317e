provider "azurerm" {
  version = "= 1.20.0"
}

variable "library" {
  default = "riverside"
}

resource "azurerm_resource_group" "library" {
  name     = "${var.library}-catalogue"
  location = "northeurope"
}

resource "azurerm_template_deployment" "catalogue" {
  name                = "catalogue"
  resource_group_name = "${azurerm_resource_group.library.name}"
  deployment_mode     = "Incremental"

  parameters {
    library = "${var.library}"
  }

  template_body = <<JSON
{
  "$schema": "https://schema.management.azure.com/schemas/2015-01-01/deploymentTemplate.json#",
  "contentVersion": "1.0.0.0",
  "parameters": { "library": { "type": "string" } },
  "resources": [
    {
      "type": "Microsoft.Resources/deployments",
      "apiVersion": "2018-05-01",
      "name": "covers",
      "properties": {
        "mode": "Incremental",
        "template": {
          "$schema": "https://schema.management.azure.com/schemas/2015-01-01/deploymentTemplate.json#",
          "contentVersion": "1.0.0.0",
          "resources": [
            {
              "type": "Microsoft.Storage/storageAccounts",
              "apiVersion": "2018-07-01",
              "name": "${var.library}covers",
              "location": "[resourceGroup().location]",
              "kind": "StorageV2",
              "sku": { "name": "Standard_LRS" }
            }
          ]
        }
      }
    },
    {
      "type": "Microsoft.Search/searchServices",
      "apiVersion": "2015-08-19",
      "name": "[concat(parameters('library'), '-search')]",
      "location": "[resourceGroup().location]",
      "sku": { "name": "basic" },
      "dependsOn": ["covers"]
    }
  ]
}
JSON
}
