variable "group" { type = string }
variable "archive" { type = string }
variable "teams" { type = set(string) }
variable "exclusive" { type = bool }

resource "azurerm_resource_group_template_deployment" "workflows" {
  name                = "workflows"
  resource_group_name = var.group
  deployment_mode     = var.exclusive ? "Complete" : "Incremental"

  template_content = jsonencode({
    "$schema"      = "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#"
    contentVersion = "1.0.0.0"
    resources = [
      for team in var.teams : {
        type       = "Microsoft.Logic/workflows"
        apiVersion = "2019-05-01"
        name       = "report-${team}"
        location   = "[resourceGroup().location]"
        properties = { parameters = { archive = { value = "${var.archive}${team}" } } }
      }
    ]
  })
}
