//! Service Fabric's kinds of XML file.

use base::source::Span;

pub struct Manifest {
    /// With its article.
    pub noun: &'static str,
    pub usual_name: &'static str,
    pub part: FabricPart,
    /// The root element of a whole one, and then the outermost elements of pieces that are cut from it.
    roots: &'static [&'static str],
}

#[derive(Clone, Copy, PartialEq)]
pub enum FabricPart {
    Cluster,
    Application,
    Parameters,
    /// A service manifest, or a fragment.
    Piece,
}

const fn manifest(
    noun: &'static str,
    usual_name: &'static str,
    part: FabricPart,
    roots: &'static [&'static str],
) -> Manifest {
    Manifest { noun, usual_name, part, roots }
}

#[rustfmt::skip]
static MANIFESTS: [Manifest; 5] = [
    manifest("an application manifest", "ApplicationManifest.xml", FabricPart::Application, &["ApplicationManifest", "DefaultServices", "Service"]),
    manifest("a service manifest", "ServiceManifest.xml", FabricPart::Piece, &["ServiceManifest", "ServiceTypes"]),
    manifest("a cluster manifest", "ClusterManifest.xml", FabricPart::Cluster, &["ClusterManifest", "NodeTypes", "NodeType", "Infrastructure"]),
    manifest("a startup services manifest", "StartupServices.xml", FabricPart::Piece, &["StartupServicesManifest", "StartupServices"]),
    manifest("an application parameter file", "Parameters.xml", FabricPart::Parameters, &["Application"]),
];

/// The manifest that the XML is or is cut from, and whether it is whole.
pub fn manifest_of(content: &Span) -> Option<(&'static Manifest, bool)> {
    // A broken manifest has no root for the parser, but its first tag still tells.
    let first_tag = || {
        let mut tags = content.text().split('<').skip(1).filter(|tag| tag.starts_with(char::is_alphabetic));
        Some(tags.next()?.split(|next: char| !next.is_alphanumeric()).next()?.to_owned())
    };
    let root = fabric::root_name(content).or_else(first_tag)?;
    MANIFESTS.iter().find_map(|manifest| {
        let position = manifest.roots.iter().position(|own| own.eq_ignore_ascii_case(&root))?;
        Some((manifest, position == 0 || root.starts_with("Startup")))
    })
}
