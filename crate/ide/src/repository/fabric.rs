//! Puts Service Fabric's files together: each piece with the nearest application, and that with the nearest cluster.

use base::path::best;

use super::Group;
use super::catalog::Catalog;
use super::classification::Classification;
use crate::files::FabricPart;

/// `groups` are the projects so far; a template among them may be a cluster or an application.
pub fn joined(catalog: &Catalog, groups: Vec<Group>) -> Vec<Group> {
    let part = |index: &usize| match catalog.entries[*index].classification {
        Classification::Template(_, part) => part,
        Classification::Fabric(part) => Some(part),
        _ => None,
    };
    let taken: Group = groups.iter().flatten().copied().collect();
    let files = catalog.indexes_of(|classification| matches!(classification, Classification::Fabric(_)));
    let files = files.into_iter().filter(|index| !taken.contains(index)).map(|index| Group::from([index]));
    let [mut clusters, mut applications, mut pieces, mut others] = [const { Vec::new() }; 4];
    for group in groups.into_iter().chain(files) {
        let has = |wanted: FabricPart| group.iter().any(|index| part(index) == Some(wanted));
        match () {
            () if has(FabricPart::Cluster) => &mut clusters,
            () if has(FabricPart::Application) => &mut applications,
            () if has(FabricPart::Piece) => &mut pieces,
            () => &mut others,
        }
        .push(group);
    }
    join_named_configs(catalog, &mut clusters);
    let is_manifest = |group: &Group| matches!(catalog.entries[group[0]].classification, Classification::Fabric(_));
    let has_manifest = applications.iter().any(is_manifest);
    let lone = join(catalog, pieces, &mut applications, |group| is_manifest(group) || !has_manifest, false);
    applications.extend((!lone.is_empty()).then(|| lone.into_iter().flatten().collect()));
    let lone = join(catalog, applications, &mut clusters, |_| true, true);
    others.into_iter().chain(clusters).chain(lone).collect()
}

/// A file that is named by itself may have the nodes alone, or the node types.
fn join_named_configs(catalog: &Catalog, clusters: &mut Vec<Group>) {
    let is_half = |group: &mut Group| {
        let entry = &catalog.entries[group[0]];
        let has = |key: &str| entry.file.text().to_ascii_lowercase().contains(key);
        entry.is_named
            && entry.path.extension() != "xml"
            && group.len() == 1
            && !(has("nodetyperef") && has("nodetypes"))
            && matches!(entry.classification, Classification::Fabric(_))
    };
    let halves: Group = clusters.extract_if(.., is_half).flatten().collect();
    clusters.extend((!halves.is_empty()).then_some(halves));
}

/// Adds each of `guests` to the nearest `hosts`, and gives those that have none. Hosts in several folders that are
/// equally near may be unrelated, so a guest that `needs_one_folder` joins none of them.
fn join(
    catalog: &Catalog,
    guests: Vec<Group>,
    hosts: &mut [Group],
    is_host: impl Fn(&Group) -> bool,
    needs_one_folder: bool,
) -> Vec<Group> {
    let mut lone = Vec::new();
    for guest in guests {
        let depth = |&host: &usize| is_host(&hosts[host]).then(|| catalog.shared_depth(hosts[host][0], guest[0]));
        let nearest = best(0..hosts.len(), depth);
        let folder = |&host: &usize| catalog.entries[hosts[host][0]].path.folder();
        let is_plain = !needs_one_folder || nearest.windows(2).all(|pair| folder(&pair[0]) == folder(&pair[1]));
        if nearest.is_empty() || !is_plain {
            lone.push(guest);
        } else {
            nearest.into_iter().for_each(|host| hosts[host].extend(&guest));
        }
    }
    lone
}
