// Deflate's preset dictionary: the vocabulary of Service Fabric, Terraform and ARM, the most common last.
// It is part of link format 1. One changed byte would garble every link ever made, and a test holds it to its hash.

const xmlElements = `
  ClusterManifest NodeTypes NodeType PlacementProperties Property Capacities Capacity Infrastructure
  WindowsServer NodeList Node FabricSettings Section ServiceManifest ServiceTypes StatelessServiceType
  StatefulServiceType CodePackage EntryPoint ExeHost Program ConfigPackage Resources Endpoints Endpoint
  Application ApplicationManifest Parameters Parameter ServiceManifestImport ServiceManifestRef
  ConfigOverrides Policies DefaultServices Service StatelessService StatefulService SingletonPartition
  UniformInt64Partition NamedPartition LoadMetrics LoadMetric ServiceCorrelations ServicePlacementPolicies
  PlacementConstraints`;

const xmlAttributes = `
  NodeName IPAddressOrFQDN IsSeedNode NodeTypeRef FaultDomain UpgradeDomain HasPersistedState Weight
  PrimaryDefaultLoad SecondaryDefaultLoad DefaultLoad ApplicationTypeName ApplicationTypeVersion
  ServiceManifestName ServiceManifestVersion ServicePackageActivationMode PartitionCount LowKey HighKey
  TargetReplicaSetSize MinReplicaSetSize InstanceCount ServiceTypeName DefaultValue Version Value Name`;

const fabricKeys = `
  clusterConfigurationVersion nodeName iPAddress nodeTypeRef faultDomain upgradeDomain reliabilityLevel
  durabilityLevel managementEndpoint clientConnectionEndpointPort clusterConnectionEndpointPort
  leaseDriverEndpointPort serviceConnectionEndpointPort httpGatewayEndpointPort reverseProxyEndpointPort
  startPort endPort isPrimary vmInstanceCount serviceKind serviceTypeName placementConstraints partitionScheme
  targetReplicaSetSize minReplicaSetSize typeName typeVersion appPackageUrl thumbprint x509StoreName`;

const terraformArguments = `
  required_version source version alias count for_each depends_on sensitive description default type value
  tags name location resource_group_name deployment_mode template_body template_content parameters_body
  parameters_content parent_id`;

const resourceTypes = `
  ApiManagement/service Authorization/locks Authorization/policyAssignments Automation/automationAccounts
  Cache/redis Cdn/profiles CognitiveServices/accounts Compute/disks ContainerInstance/containerGroups
  ContainerRegistry/registries ContainerService/managedClusters DataFactory/factories DBforMySQL/servers
  DBforPostgreSQL/flexibleServers DocumentDB/databaseAccounts EventGrid/topics EventHub/namespaces
  HDInsight/clusters Insights/diagnosticSettings Insights/components Logic/workflows
  MachineLearningServices/workspaces RecoveryServices/vaults ServiceBus/namespaces
  ServiceFabric/managedClusters ServiceFabric/clusters/applicationTypes/versions
  ServiceFabric/clusters/applications/services Network/applicationGateways Network/virtualNetworkGateways
  Network/routeTables Network/privateDnsZones/virtualNetworkLinks
  Network/privateEndpoints/privateDnsZoneGroups ManagedIdentity/userAssignedIdentities
  OperationalInsights/workspaces Resources/resourceGroups Resources/deploymentScripts Sql/servers/databases
  KeyVault/vaults/secrets Authorization/roleDefinitions Authorization/roleAssignments Web/serverfarms
  Web/sites Compute/availabilitySets Compute/virtualMachineScaleSets Network/loadBalancers
  Resources/deployments Compute/virtualMachines/extensions Network/networkSecurityGroups
  Network/networkInterfaces Network/publicIPAddresses Storage/storageAccounts Network/virtualNetworks/subnets`;

const arrayKeys = `
  containers ports rules actions locations zones secrets keys appSettings accessPolicies serviceEndpoints
  delegations privateLinkServiceConnections nodes nodeTypes fabricSettings extensions inboundNatPools
  inboundNatRules probes loadBalancingRules backendAddressPools loadBalancerBackendAddressPools
  frontendIPConfigurations networkInterfaceConfigurations dataDisks publicKeys fileUris securityRules
  networkInterfaces ipConfigurations subnets addressPrefixes`;

const objectKeys = `
  placementProperties capacities applicationPorts ephemeralPorts partitionDescription encryption networkAcls
  permissions siteConfig userAssignedIdentities identity expressionEvaluationOptions template templateLink
  upgradePolicy extensionProfile virtualMachineProfile securityProfile availabilitySet backendAddressPool
  frontendIPConfiguration windowsConfiguration linuxConfiguration diagnosticsProfile bootDiagnostics
  protectedSettings settings managedDisk networkSecurityGroup dnsSettings publicIPAddress subnet addressSpace
  hardwareProfile osProfile storageProfile imageReference osDisk networkProfile copy tags sku`;

const scalarKeys = `
  azPowerShellVersion scriptContent retentionInterval cleanupPreference forceUpdateTag timeout
  Application_Type databaseAccountOfferType collation startIpAddress endIpAddress administratorLogin
  administratorLoginPassword linuxFxVersion httpsOnly serverFarmId connectionString enabledForDeployment
  enabledForDiskEncryption enabledForTemplateDeployment enableSoftDelete objectId tenantId principalType
  principalId roleDefinitionId publicNetworkAccess defaultAction minimumTlsVersion supportsHttpsTrafficOnly
  accessTier keySource privateEndpointNetworkPolicies privateLinkServiceNetworkPolicies
  platformFaultDomainCount platformUpdateDomainCount overprovision computerNamePrefix instanceCount
  idleTimeoutInMinutes intervalInSeconds numberOfProbes enableFloatingIP frontendPort backendPort
  disablePasswordAuthentication keyData path storageUri diskSizeGB lun commandToExecute
  autoUpgradeMinorVersion typeHandlerVersion sourcePortRange destinationPortRange sourceAddressPrefix
  destinationAddressPrefix access priority direction protocol domainNameLabel publicIPAddressVersion
  publicIPAllocationMethod privateIPAllocationMethod addressPrefix storageAccountType caching createOption
  computerName adminUsername adminPassword vmSize publisher offer version languageVersion batchSize condition
  scope comments displayName capacity family tier kind enabled count input minLength maxLength minValue
  maxValue id`;

const values = `
  westeurope eastus westus2 Succeeded Stateless Stateful Singleton SystemAssigned UserAssigned
  ServicePrincipal Canonical UbuntuServer Microsoft.Azure.Extensions CustomScript MicrosoftWindowsServer
  WindowsServer 2019-Datacenter latest Standard_D2s_v3 ReadWrite FromImage Empty Inbound Allow Deny Tcp
  Dynamic Static Enabled Disabled Free Basic Standard Premium StorageV2 Premium_LRS StandardSSD_LRS
  Standard_ZRS Standard_GRS Standard_LRS 10.0.0.0/16 10.0.0.0/24 sshPublicKey inner Incremental`;

const names = `
  _artifactsLocation _artifactsLocationSasToken clusterName databaseName workspaceName keyVaultName
  hostingPlanName skuName dnsLabelPrefix authenticationType networkSecurityGroupName publicIPAddressName
  subnetName virtualNetworkName storageAccountName vmName`;

const functions = `
  add sub mul div mod min max int bool json string array base64 range first last take skip split join contains
  empty length union createArray createObject coalesce tryGet substring replace toUpper toLower and or not
  equals if guid newGuid utcNow uri listKeys extensionResourceId subscriptionResourceId copyIndex reference
  uniqueString`;

const prose = `
  Specifies the name of the existing new resource group to create that will be used for this deployment. Must
  be globally unique, between characters and only contain lowercase letters or numbers. Whether to enable the
  number of instances in the cluster, when using an Azure Service Fabric application, subscription, region,
  endpoint, certificate, environment, configuration, database server, Key Vault, App Service plan, load
  balancer, Storage Account, storage account, public IP address, DNS prefix, Virtual Network, virtual network
  subnet, Virtual Machine, virtual machine size, administrator password, Username, SSH key, access token,
  automatically generated, default value, required, location for all resources.`;

const xmlForms = `<?xml version="1.0" encoding="utf-8"?>
 xmlns:xsd="http://www.w3.org/2001/XMLSchema" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" \
xmlns="http://schemas.microsoft.com/2011/01/fabric">
<!-- -->
" />
</fabric:/ fd:/dc1/r0 NodeType == true && `;

const terraformForms = `terraform {
required_providers {
azurerm = {
"hashicorp/azurerm"
provider "azurerm" {
features {}
}

module "locals {
output "data "template_file" "variable "resource "azapi_resource" "azurerm_subscription_template_deployment" "\
azurerm_resource_group_template_deployment" "azurerm_template_deployment" "azurerm_resource_group" "\
 = jsonencode({
templatefile("\${path.module}/each.value count.index local. = "\${var.}"
 = <<DEPLOY
`;

const armForms = `"$schema": "https://schema.management.azure.com/schemas/2019-04-01/deploymentParameters.json#",
2018-05-01/subscriptionDeploymentTemplate.json#",
"$schema": "http://schema.management.azure.com/schemas/2015-01-01/deploymentTemplate.json#",
https://raw.githubusercontent.com/ .blob.core.windows.net/').primaryEndpoints.blob]"
environment().suffixes.storage deployment().properties.templateLink.uri]",
subscription().subscriptionId subscription().tenantId]",
resourceGroup().name, uniqueString(resourceGroup().id))]",
"[format('{0}/{1}', parameters('[concat(variables('),
"metadata": {
"_generator": {
"name": "bicep",
"version": "0.
"templateHash": "
"outputs": {
"value": "[reference(resourceId('Microsoft.
"type": "array",
"type": "object",
"type": "bool",
"defaultValue": false,
"defaultValue": true,
"type": "int",
"type": "securestring",
"type": "secureString",
"allowedValues": [
"
],
"metadata": {
"description": "The name of the
{
"$schema": "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#",
"contentVersion": "1.0.0.0",
"parameters": {
"location": {
"type": "string",
"defaultValue": "[resourceGroup().location]",
"metadata": {
"description": "
}
}
},
"variables": {
"resources": [
{
"type": "Microsoft.
"apiVersion": "2021-
"name": "[variables('Name')]",
"location": "[parameters('location')]",
"dependsOn": [
"[resourceId('Microsoft.Name'))]"
],
"properties": {
"name": "[parameters('Name')]",
}
}
]
}
`;

const header = `{"files":[["main.tf",["ClusterConfig.json",["ApplicationManifest.xml",["azuredeploy.parameters.json",\
["template.json",2,0]],"options":{"strict":true,"apiVersion":"providerVersion":"context":{"resourceGroup":"\
parameterFile":"parameters":{"downNodes":["clusterEvents":[{"kind":"node-down","target":"},"view":{"activeFile":"template.json","tab":"placement","order",\
"selected":"toggled":[]}}`;

const each = (words: string, spell: (word: string) => string): string => words.trim().split(/\s+/).map(spell).join("");

export const dictionary: Uint8Array = new TextEncoder().encode(
  [
    each(xmlElements, (name) => `<${name}>\n`),
    each(xmlAttributes, (name) => `" ${name}="`),
    xmlForms,
    each(terraformArguments, (name) => `\n${name} = "`),
    terraformForms,
    each(fabricKeys, (key) => `",\n"${key}": "`),
    each(resourceTypes, (type) => `Microsoft.${type}",\n"`),
    each(arrayKeys, (key) => `"${key}": [\n{\n`),
    each(objectKeys, (key) => `"${key}": {\n`),
    each(scalarKeys, (key) => `",\n"${key}": "`),
    each(values, (value) => `"${value}",\n`),
    each(names, (name) => `('${name}')`),
    each(functions, (name) => `${name}(`),
    each(prose, (word) => ` ${word}`),
    armForms,
    header,
  ].join(""),
);
