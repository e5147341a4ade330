import type { TrustView } from '../../model/contract/accounts.ts';
import type { TrustTemplate } from '../../model/federation.ts';
import { federationOutput, identitiesOf, locals, quoted } from '../kit/trust.ts';

function idsOf(trust: TrustView): Record<string, string> {
  const clientIds = identitiesOf(trust).map((identity) => [
    `${identity}_client_id`,
    `azurerm_user_assigned_identity.drover["${identity}"].client_id`,
  ]);
  return {
    tenant_id: 'data.azurerm_subscription.current.tenant_id',
    subscription_id: 'data.azurerm_subscription.current.subscription_id',
    ...Object.fromEntries(clientIds),
  };
}

/** Azure checks these rights on the linked object, so they are granted there and not on the whole subscription. */
const LINKS = `variable "linked_ids" {
  description = "The subnets and managed identities of this subscription that your manifests name. Azure refuses a cluster that links to others."
  type        = set(string)
  default     = []
}

resource "azurerm_role_definition" "links" {
  count = length(var.linked_ids) > 0 ? 1 : 0
  name  = "\${local.roles.writer.name} links \${data.azurerm_subscription.current.subscription_id}"
  scope = data.azurerm_subscription.current.id

  permissions {
    actions = [
      "Microsoft.Network/virtualNetworks/subnets/join/action",
      "Microsoft.ManagedIdentity/userAssignedIdentities/assign/action",
    ]
  }
}

resource "azurerm_role_assignment" "links" {
  for_each           = var.linked_ids
  scope              = each.value
  role_definition_id = azurerm_role_definition.links[0].role_definition_resource_id
  principal_id       = azurerm_user_assigned_identity.drover["writer"].principal_id
  principal_type     = "ServicePrincipal"
}

`;

export const template: TrustTemplate = (trust, permissions) => `terraform {
  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = ">= 4.74.0" }
  }
}

provider "azurerm" {
  features {}
}

variable "location" {
  description = "Where to keep the identities, such as westeurope. They work in every region."
  type        = string
}

${locals(trust, permissions, (identity) => `drover-${trust.account}-${identity}`)}

data "azurerm_subscription" "current" {}

resource "azurerm_resource_group" "drover" {
  name     = ${quoted(`drover-${trust.account}-identities`)}
  location = var.location
}

resource "azurerm_user_assigned_identity" "drover" {
  for_each            = local.roles
  name                = each.value.name
  resource_group_name = azurerm_resource_group.drover.name
  location            = var.location
}

resource "azurerm_federated_identity_credential" "drover" {
  for_each                  = local.roles
  name                      = "aws"
  user_assigned_identity_id = azurerm_user_assigned_identity.drover[each.key].id
  issuer                    = local.issuer
  audience                  = [local.audience]
  subject                   = each.value.subject
}

# A custom role's name is unique in the whole directory.
resource "azurerm_role_definition" "drover" {
  for_each = local.roles
  name     = "\${each.value.name} \${data.azurerm_subscription.current.subscription_id}"
  scope    = data.azurerm_subscription.current.id

  permissions {
    actions = each.value.actions
  }
}

resource "azurerm_role_assignment" "drover" {
  for_each           = local.roles
  scope              = data.azurerm_subscription.current.id
  role_definition_id = azurerm_role_definition.drover[each.key].role_definition_resource_id
  principal_id       = azurerm_user_assigned_identity.drover[each.key].principal_id
  principal_type     = "ServicePrincipal"
}

${identitiesOf(trust).includes('writer') ? LINKS : ''}${federationOutput(trust, idsOf(trust))}`;
