//! Everyday errors whose cause is in Azure, and in no file.

use super::PastedError;

/// An error has all the phrases of one entry. Anyone's notes may hold a short one, so those come in pairs.
type Wordings = &'static [&'static [&'static str]];

const KINDS: [(Wordings, &str); 9] = [
    (
        &[
            &["was disallowed by policy"],
            &["deployment failed because of policy violation"],
            &["was disallowed by Azure"],
        ],
        "The policies that apply to a subscription are known only to Azure.",
    ),
    (
        &[
            &["does not have authorization", "perform action"],
            &["client", "does not have authorization"],
            &["does not have permission to perform action"],
            &["Authorization failed for template resource"],
            &["is not authorized to perform action"],
            &["access token", "from the wrong issuer"],
            &["access token expiry UTC time"],
            &["denied because of the deny assignment"],
            &["does not have secrets", "permission on key vault"],
        ],
        "Permissions are known only to Azure.",
    ),
    (
        &[
            &["exceeding approved", "quota"],
            &["exceeding quota limits"],
            &["Operation", "without additional quota"],
            &["would exceed the quota of"],
            &["has quota of", "for your subscription"],
            &["new capacity in quota"],
            &["Cannot create more than", "for this subscription"],
            &["No more role assignments can be created"],
            &["requests", "exceeded the limit of", "time interval"],
        ],
        "A subscription's quotas, and how much of them is in use, are known only to Azure.",
    ),
    (
        &[
            &["not registered to use namespace"],
            &["subscription", "is not registered for", "feature"],
            &["No registered resource provider found"],
            &["resource type", "could not be found in the namespace"],
        ],
        "Which providers, features and api-versions a subscription can use is known only to Azure.",
    ),
    (
        &[
            &["size", "not available in location"],
            &["SKU", "not available in", "location"],
            &["SKU", "not available in", "region"],
            &["SKU", "is not supported in", "region"],
            &["location", "is not available for resource"],
            &["location", "is not accepting creation of new"],
            &["provisioning is restricted in this region"],
            &["restricted from provisioning in"],
            &["Allocation failed", "sufficient capacity"],
            &["experiencing high demand in", "region"],
            &["does not support availability zones"],
        ],
        "What each region offers to a subscription is known only to Azure.",
    ),
    (
        &[
            &["storage account named", "is already taken"],
            &["storage account named", "already exists"],
            &["vault name", "is already in use"],
            &["registry DNS name", "is already in use"],
            &["Website with given name", "already exists"],
            &["DNS record", "is already used by another"],
            &["already exists in deleted state"],
            &["has been soft-deleted", "purge"],
            &["The name '", "' already exists"],
            &["specified name is not available"],
        ],
        "Which names are taken, also by deleted resources that can be restored, is known only to Azure.",
    ),
    (
        &[
            &["The role assignment already exists"],
            &["principal ID", "not allowed to be updated"],
            &["already exists in location"],
            &["Changing property '", "is not allowed"],
            &["is in use by", "/subscriptions/", "cannot be deleted"],
            &["following scope(s) are locked"],
            &["resource group", "is in deprovisioning state"],
            &["already exists", "needs to be imported into the State"],
        ],
        "What is deployed already, and in what state, is known only to Azure.",
    ),
    (
        &[&["Principal", "does not exist in the directory"]],
        "Which principals exist is known only to Azure, and a new one takes a while to be seen everywhere.",
    ),
    (
        &[
            &["subscription '", "is disabled and therefore"],
            &["have not accepted the legal terms"],
            &["Legal terms have not been accepted"],
        ],
        "A subscription's state, and the terms accepted for it, are known only to Azure.",
    ),
];

/// Why no file can explain the error. None if it is not known to be of such a kind.
pub fn reason(error: &PastedError) -> Option<&'static str> {
    let has_all = |phrases: &&[&str]| phrases.iter().all(|phrase| error.says(phrase));
    KINDS.iter().find(|(wordings, _)| wordings.iter().any(has_all)).map(|&(_, reason)| reason)
}
