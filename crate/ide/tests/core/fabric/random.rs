//! On random clusters, new layouts are held against a search of every subset of the nodes.

use proptest::prelude::*;

use super::world::*;
use crate::support::cases;

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn each_partition_is_valid_and_as_large_as_a_search_can_make_it(world in worlds()) {
        let (run, mut used) = (world.run(), vec![0; world.nodes.len()]);
        for (number, service) in world.services.iter().enumerate().filter(|(number, _)| run.service(*number)["rejected"].is_null()) {
            for layout in layouts(&run, number) {
                prop_assert!(world.fits(service, &layout, &used), "{layout:?} breaks a hard rule");
                prop_assert!(world.keeps_hard_domains(service, &layout.nodes), "{layout:?} breaks a domain rule");
                let merit = |layout: &Layout| (layout.nodes.len(), world.keeps_domains(service, &layout.nodes) == (true, true));
                let best = world.all_valid(service, &used).into_iter().max_by_key(merit).unwrap();
                prop_assert_eq!(merit(&layout), merit(&best), "{:?} is worse than {:?}", layout, best);
                layout.nodes.iter().for_each(|&node| used[node] += service.load(&layout, node));
            }
        }
    }
}
