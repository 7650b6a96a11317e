//! Places boxes in given columns so that links run straight and seldom cross.
//!
//! Rows are ordered by barycentre. A link that passes a column gets a lane there, which all links from the same box share.

use std::fmt::Write;

use base::sorting::Sorting;

const COLUMN_GAP: f64 = 48.0;
const ROW_GAP: f64 = 12.0;
const LANE_GAP: f64 = 7.0;
/// How far a link within one column swings out.
const SWING: i32 = 44;
/// How far a link runs straight out of a box.
const BEND: i32 = 26;
/// How far below the others a link that is set off meets a box.
const SET_OFF: f64 = 11.0;
const SWEEPS: usize = 4;
/// Beyond this, long links run straight across instead.
const MOST_LANES: usize = 20_000;
/// And so does the rest of a link after this many, or a chain's drawing would grow as the square of its length.
const MOST_STRETCHES: usize = 32;

#[derive(Clone, Copy, Default)]
pub struct Rectangle {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// A box or a lane.
struct Slot {
    column: usize,
    area: Rectangle,
    /// Slots that it is linked to, in the columns to its left and to its right.
    neighbours: [Vec<usize>; 2],
}

pub struct Layout {
    slots: Vec<Slot>,
    /// For each box, its lanes in the following columns.
    lanes: Vec<Vec<usize>>,
    /// The left edge and the width of each column.
    pub columns: Vec<(f64, f64)>,
    pub width: f64,
    pub height: f64,
}

/// Links meet a tall box near its top, where its title is.
fn port(area: Rectangle) -> f64 {
    area.y + (area.height / 2.0).min(30.0)
}

impl Layout {
    /// `boxes` gives each one's column, width and height. A link leads from a box to one that waits for it.
    pub fn new(boxes: &[(usize, f64, f64)], links: &[(usize, usize)]) -> Layout {
        let slot = |column, width, height| Slot {
            column,
            area: Rectangle { width, height, ..Rectangle::default() },
            neighbours: Default::default(),
        };
        let slots = boxes.iter().map(|&(column, width, height)| slot(column, width, height)).collect();
        let mut layout =
            Layout { slots, lanes: vec![Vec::new(); boxes.len()], columns: Vec::new(), width: 0.0, height: 0.0 };
        let rightwards =
            links.iter().map(|&(from, to)| if boxes[from].0 > boxes[to].0 { (to, from) } else { (from, to) });
        for (from, to) in rightwards.filter(|&(from, to)| boxes[from].0 < boxes[to].0) {
            let passed = boxes[to].0 - boxes[from].0 - 1;
            while layout.lanes[from].len() < passed && layout.slots.len() < MOST_LANES {
                let (previous, lane) = (layout.lanes[from].last().copied().unwrap_or(from), layout.slots.len());
                layout.slots.push(slot(layout.slots[previous].column + 1, 0.0, 0.0));
                layout.lanes[from].push(lane);
                layout.join(previous, lane);
            }
            layout.join(layout.lanes[from].iter().take(passed).next_back().copied().unwrap_or(from), to);
        }
        let mut rows = vec![Vec::new(); boxes.iter().map(|&(column, ..)| column + 1).max().unwrap_or(0)];
        layout.slots.iter().enumerate().for_each(|(index, slot)| rows[slot.column].push(index));
        layout.place_rows(&mut rows);
        let swings: Vec<usize> =
            links.iter().filter(|&&(from, to)| boxes[from].0 == boxes[to].0).map(|&(from, _)| boxes[from].0).collect();
        layout.place_columns(&rows, &swings);
        layout
    }

    fn join(&mut self, left: usize, right: usize) {
        self.slots[left].neighbours[1].push(right);
        self.slots[right].neighbours[0].push(left);
    }

    fn place_rows(&mut self, rows: &mut [Vec<usize>]) {
        rows.iter().for_each(|column| self.stack(column, &vec![0.0; column.len()]));
        for sweep in 0..=2 * SWEEPS {
            let side = sweep % 2;
            for step in 0..rows.len() {
                let column = &mut rows[if side == 0 { step } else { rows.len() - 1 - step }];
                let wish = |&index: &usize| {
                    let (slot, near) = (&self.slots[index], &self.slots[index].neighbours[side]);
                    let total: f64 = near.iter().map(|&other| port(self.slots[other].area)).sum();
                    let is_alone = slot.neighbours.iter().all(Vec::is_empty);
                    (is_alone, if near.is_empty() { port(slot.area) } else { total / near.len() as f64 }, index)
                };
                let mut wishes: Vec<(bool, f64, usize)> = column.iter().map(wish).collect();
                wishes.order_by(|left, right| left.0.cmp(&right.0).then(left.1.total_cmp(&right.1)));
                *column = wishes.iter().map(|&(.., index)| index).collect();
                // What is linked to nothing just follows the rest.
                let top = |&(is_alone, wish, index): &(bool, f64, usize)| {
                    if is_alone { f64::NAN } else { wish - port(Rectangle { y: 0.0, ..self.slots[index].area }) }
                };
                let tops: Vec<f64> = wishes.iter().map(top).collect();
                self.stack(column, &tops);
            }
        }
    }

    /// Puts the slots as near to their wished tops as their order allows, by pooling those that collide.
    fn stack(&mut self, column: &[usize], wished: &[f64]) {
        let mut offsets = vec![0.0];
        for pair in column.windows(2) {
            let [above, below] = [pair[0], pair[1]].map(|index| self.slots[index].area.height);
            offsets.push(
                offsets[offsets.len() - 1] + above + if above == 0.0 && below == 0.0 { LANE_GAP } else { ROW_GAP },
            );
        }
        // Each pool: the sum of its wished shifts, and how many slots it holds.
        let mut pools: Vec<(f64, usize)> = Vec::new();
        for (wish, offset) in wished.iter().zip(&offsets) {
            let shift = |pool: &(f64, usize)| pool.0 / pool.1 as f64;
            let mut pool = (if wish.is_nan() { pools.last().map_or(0.0, shift) } else { wish - offset }, 1);
            while let Some(above) = pools.pop_if(|above| shift(above) >= shift(&pool)) {
                pool = (pool.0 + above.0, pool.1 + above.1);
            }
            pools.push(pool);
        }
        let shifts = pools.iter().flat_map(|&(sum, count)| std::iter::repeat_n((sum / count as f64).max(0.0), count));
        for ((&index, offset), shift) in column.iter().zip(offsets).zip(shifts) {
            self.slots[index].area.y = (offset + shift).round();
        }
    }

    fn place_columns(&mut self, rows: &[Vec<usize>], swings: &[usize]) {
        let top = self.slots.iter().map(|slot| slot.area.y).fold(f64::MAX, f64::min);
        for (number, column) in rows.iter().enumerate() {
            let margin = if swings.contains(&number) { f64::from(SWING) * 0.75 } else { 0.0 };
            let x = self.width + margin + if number == 0 { 0.0 } else { COLUMN_GAP };
            let width = column.iter().map(|&index| self.slots[index].area.width).fold(0.0, f64::max);
            for &index in column {
                let area = &mut self.slots[index].area;
                *area = Rectangle { x, y: area.y - top, width, ..*area };
                self.height = self.height.max(area.y + area.height);
            }
            self.columns.push((x, width));
            self.width = x + width + margin;
        }
    }

    pub fn area(&self, index: usize) -> Rectangle {
        self.slots[index].area
    }

    /// The link as an SVG path, with the layout's corner at `origin`. One that is set off runs just below the others.
    pub fn path(&self, from: usize, to: usize, origin: (f64, f64), is_set_off: bool) -> String {
        // Where the link meets a slot: its left edge, its right edge and the height. Integers print much sooner.
        let meet = |index: usize| {
            let area = self.slots[index].area;
            let offset = match (is_set_off, area.height > 0.0) {
                (false, _) => 0.0,
                (true, false) => LANE_GAP / 2.0,
                (true, true) => SET_OFF,
            };
            let whole = |pixels: f64| pixels.round() as i32;
            (whole(origin.0 + area.x), whole(origin.0 + area.x + area.width), whole(origin.1 + port(area) + offset))
        };
        let (start_column, end_column) = (self.slots[from].column, self.slots[to].column);
        if start_column == end_column {
            // Down on the right and up on the left, so that a cycle reads as a ring.
            let ((left, right, start_y), (.., end_y)) = (meet(from), meet(to));
            let (x, swing) = if start_y <= end_y { (right, SWING) } else { (left, -SWING) };
            let spread = if from == to { 10 } else { 0 };
            let (start_y, end_y) = (start_y - spread, end_y + spread + if swing < 0 && !is_set_off { 9 } else { 0 });
            return format!("M{x} {start_y}C{0} {start_y} {0} {end_y} {x} {end_y}", x + swing);
        }
        let is_backward = start_column > end_column;
        let (first, last) = if is_backward { (to, from) } else { (from, to) };
        let lanes = self.lanes[first].iter().take(start_column.abs_diff(end_column) - 1);
        let mut stops: Vec<_> = lanes.map(|&index| meet(index)).collect();
        // Lanes at one height are one stretch.
        stops.dedup_by(|later, earlier| {
            earlier.1 = if later.2 == earlier.2 { later.1 } else { earlier.1 };
            later.2 == earlier.2
        });
        stops.truncate(MOST_STRETCHES);
        stops.insert(0, meet(first));
        stops.push(meet(last));
        let mut bend = BEND;
        if is_backward {
            stops = stops.into_iter().rev().map(|(left, right, y)| (right, left, y)).collect();
            bend = -bend;
        }
        let mut path = format!("M{} {}", stops[0].1, stops[0].2);
        for (index, pair) in stops.windows(2).enumerate() {
            let ((_, x, y), (entry, exit, next_y)) = (pair[0], pair[1]);
            let _ = write!(path, "C{} {y} {} {next_y} {entry} {next_y}", x + bend, entry - bend);
            if index + 2 < stops.len() {
                let _ = write!(path, "H{exit}");
            }
        }
        path
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boxes_follow_their_links_and_do_not_overlap() {
        let layout =
            Layout::new(&[(0, 100.0, 40.0), (0, 100.0, 40.0), (1, 100.0, 40.0), (1, 100.0, 40.0)], &[(0, 3), (1, 2)]);
        let tops = [0, 1, 2, 3].map(|index| layout.area(index).y);
        assert_eq!(tops, [0.0, 52.0, 52.0, 0.0]);
    }

    #[test]
    fn a_long_link_passes_beside_the_boxes_between() {
        let layout = Layout::new(&[(0, 100.0, 40.0), (1, 100.0, 40.0), (2, 100.0, 40.0)], &[(0, 1), (1, 2), (0, 2)]);
        let (between, lane) = (layout.area(1), layout.area(layout.lanes[0][0]));
        assert!(lane.y < between.y || lane.y > between.y + between.height);
    }

    #[test]
    fn a_link_past_a_long_chain_stays_short() {
        let boxes: Vec<_> = (0..800).map(|column| (column, 100.0, 40.0)).collect();
        let links: Vec<_> = (1..800).flat_map(|to| [(to - 1, to), (0, to)]).collect();
        assert!(Layout::new(&boxes, &links).path(0, 799, (0.0, 0.0), false).len() < 1500);
    }

    #[test]
    fn a_backward_link_leaves_on_the_left_and_arrives_on_the_right() {
        let layout = Layout::new(&[(0, 100.0, 40.0), (1, 100.0, 40.0)], &[(1, 0)]);
        assert_eq!(layout.path(1, 0, (0.0, 0.0), true), "M148 31C122 31 126 31 100 31");
    }
}
