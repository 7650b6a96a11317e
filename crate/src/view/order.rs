//! The deployment order as cards and arrows, with opened nested deployments drawn in place.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde::Serialize;
use tsify::Tsify;

use super::items::{Column, Item, Items, items};
use super::layout::{Layout, Rectangle};
use crate::arm::model::{Deployment, Edge, Resource};
use crate::arm::{explain_edge, noun};
use crate::diagnostic::{Diagnostic, Severity};
use crate::source::Span;
use crate::wording::counted;

const HEADING_HEIGHT: f64 = 26.0;
const CARD_HEIGHT: f64 = 44.0;
const LINE_HEIGHT: f64 = 16.0;
/// Titles are in a monospaced font. A subtitle's width is an estimate, and the page cuts short what does not fit.
const CHARACTER_WIDTH: f64 = 7.3;
const NARROWEST: f64 = 112.0;
const WIDEST: f64 = 204.0;
const PADDING: f64 = 12.0;
const TOGGLE_WIDTH: f64 = 26.0;
/// For each deployment. More arrows than this cannot be told apart, and only slow the page.
const MOST_ARROWS: usize = 3000;

#[derive(Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Order {
    pub file: String,
    pub width: f64,
    pub height: f64,
    pub headings: Vec<Heading>,
    /// An opened nested deployment comes before its contents.
    pub cards: Vec<Card>,
    pub arrows: Vec<Arrow>,
    pub arrows_left_out: usize,
}

#[derive(Serialize, Tsify)]
pub struct Heading {
    pub text: String,
    pub x: f64,
    pub y: f64,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct Card {
    pub key: String,
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    pub title: String,
    pub title_lines: usize,
    /// The title then starts with `≈`.
    pub is_name_assumed: bool,
    /// Its kind, and marks such as "maybe" or "× 3".
    pub subtitle: String,
    /// The full type and name.
    pub description: String,
    /// The heading of its column.
    pub column: String,
    pub span: Span,
    pub look: Look,
    pub severity: Option<Severity>,
    pub toggles: Vec<Toggle>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Look {
    Plain,
    Maybe,
    Skipped,
    Cycle,
    /// A folded loop.
    Stack,
    /// An opened nested deployment.
    Frame,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Toggle {
    pub key: String,
    pub is_open: bool,
    pub is_loop: bool,
}

/// From what is waited for to what waits.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Arrow {
    pub from: usize,
    pub to: usize,
    pub path: String,
    pub span: Span,
    pub reason: String,
    pub is_implicit: bool,
    pub is_sure: bool,
    pub is_in_cycle: bool,
}

impl Order {
    pub fn new(deployment: &Deployment, diagnostics: &[Diagnostic], toggled: &[String]) -> Order {
        let faults = diagnostics.iter().filter(|diagnostic| diagnostic.severity != Severity::Note);
        let severities = faults.rev().filter_map(|fault| Some((fault.resource.as_deref()?, fault.severity))).collect();
        let file = deployment.span.file_name();
        let plan = Plan::new(deployment, file, &Inputs { severities, toggled });
        let mut order =
            Order { file: file.to_owned(), width: plan.layout.width, height: plan.height(), ..Order::default() };
        plan.draw(&mut order, (0.0, 0.0));
        order
    }
}

struct Inputs<'a> {
    /// The worst fault of each resource, by its id.
    severities: FxHashMap<&'a str, Severity>,
    toggled: &'a [String],
}

impl Inputs<'_> {
    /// Faults inside a nested deployment count as its own.
    fn severity(&self, resource: &Resource) -> Option<Severity> {
        let own = (!self.severities.is_empty())
            .then(|| self.severities.get(resource.id.text().to_string().as_str()).copied())
            .flatten();
        let nested = resource.nested.iter().flat_map(|nested| {
            let inner = nested.resources.iter().filter_map(|inner| self.severity(inner));
            inner.chain(
                nested
                    .error
                    .as_ref()
                    .map(|_| if resource.doubt.is_sure() { Severity::Error } else { Severity::Warning }),
            )
        });
        nested.chain(own).min()
    }
}

/// One deployment, measured and laid out, but not yet given its place on the page.
struct Plan<'a> {
    deployment: &'a Deployment,
    headings: Vec<String>,
    cards: Vec<(Card, Option<Plan<'a>>)>,
    /// By the cards that they join, with whether they are part of a cycle.
    links: IndexMap<(usize, usize), (&'a Edge, bool)>,
    links_left_out: usize,
    layout: Layout,
}

impl<'a> Plan<'a> {
    fn new(deployment: &'a Deployment, prefix: &str, inputs: &Inputs) -> Plan<'a> {
        let Items { items, item_of } = items(deployment, prefix, inputs.toggled);
        let mut columns: Vec<Column> = items.iter().map(|item| item.column).collect();
        columns.sort_unstable();
        columns.dedup();
        let heading = |&column: &Column| match column {
            Column::Wave(number) => format!("Wave {}", number + 1),
            Column::HeldUp(_) if items.iter().any(|item| item.column == column && item.cycle.is_some()) => {
                "Cycle".to_owned()
            }
            Column::HeldUp(_) => "Held up".to_owned(),
            Column::Skipped => "Skipped".to_owned(),
        };
        let headings: Vec<String> = columns.iter().map(heading).collect();
        let column_of = |item: &Item| columns.partition_point(|&column| column < item.column);

        let mut links = IndexMap::new();
        for (resource, &to) in deployment.resources.iter().zip(&item_of) {
            for (edge, from) in resource.edges.iter().map(|edge| (edge, item_of[edge.target])) {
                let is_in_cycle = items[to].cycle.is_some() && items[to].cycle == items[from].cycle;
                if from != to || is_in_cycle {
                    links.entry((from, to)).or_insert((edge, is_in_cycle));
                }
            }
        }
        let links_left_out = links.len().saturating_sub(MOST_ARROWS);
        // Cycles and the shortest arrows say the most, so those are kept.
        links.sort_by_cached_key(|&(from, to), _| column_of(&items[to]).abs_diff(column_of(&items[from])));
        links.truncate(MOST_ARROWS);

        let cards: Vec<_> = items.iter().map(|item| card(item, &headings[column_of(item)], inputs)).collect();
        let boxes: Vec<_> =
            items.iter().zip(&cards).map(|(item, (card, _))| (column_of(item), card.width, card.height)).collect();
        let layout = Layout::new(&boxes, &links.keys().copied().collect::<Vec<_>>());
        Plan { deployment, headings, cards, links, links_left_out, layout }
    }

    fn height(&self) -> f64 {
        HEADING_HEIGHT + self.layout.height
    }

    fn draw(self, order: &mut Order, (left, top): (f64, f64)) {
        order.headings.extend(self.headings.into_iter().zip(&self.layout.columns).map(|(text, (x, _))| Heading {
            text,
            x: left + x,
            y: top,
        }));
        let top = top + HEADING_HEIGHT;
        let mut numbers = Vec::new();
        for (index, (card, nested)) in self.cards.into_iter().enumerate() {
            let Rectangle { x, y, width, .. } = self.layout.area(index);
            numbers.push(order.cards.len());
            order.cards.push(Card { x: left + x, y: top + y, width, ..card });
            nested.into_iter().for_each(|nested| nested.draw(order, (left + x + PADDING, top + y + CARD_HEIGHT + 4.0)));
        }
        order.arrows_left_out += self.links_left_out;
        order.arrows.extend(self.links.iter().rev().map(|(&(from, to), &(edge, is_in_cycle))| Arrow {
            from: numbers[from],
            to: numbers[to],
            path: self.layout.path(from, to, (left, top)),
            span: edge.cause.span.clone(),
            reason: explain_edge(edge, &self.deployment.resources),
            is_implicit: edge.cause.function.is_some(),
            is_sure: edge.is_sure,
            is_in_cycle,
        }));
    }
}

/// The card with its size, and what it holds if it is an opened nested deployment.
fn card<'a>(item: &Item<'a>, column: &str, inputs: &Inputs) -> (Card, Option<Plan<'a>>) {
    let (first, is_folded) = (item.resources[0], item.resources.len() > 1);
    let severity = item.resources.iter().filter_map(|resource| inputs.severity(resource)).min();
    let nested =
        first.nested.as_ref().filter(|nested| !is_folded && nested.resources.len() + nested.empty_loops.len() > 0);
    // One with a fault inside starts open.
    let is_open = inputs.toggled.contains(&item.key) != (severity == Some(Severity::Error));
    let contents = nested.filter(|_| is_open).map(|nested| Plan::new(nested, &item.key, inputs));
    let loop_toggle = item.loop_key.clone().map(|key| Toggle { key, is_open: !is_folded, is_loop: true });
    let toggles: Vec<Toggle> = loop_toggle
        .into_iter()
        .chain(nested.map(|_| Toggle { key: item.key.clone(), is_open, is_loop: false }))
        .collect();

    let is_name_assumed = first.is_name_assumed;
    let title = format!(
        "{}{:.200}{}",
        if is_name_assumed { "≈" } else { "" },
        first.short_name().to_string(),
        if is_folded { " …" } else { "" }
    );
    let subtitle = subtitle(item);
    let chrome = 2.0 * PADDING + TOGGLE_WIDTH * toggles.len() as f64 + if severity.is_some() { 18.0 } else { 0.0 };
    let title_width = title.chars().count() as f64 * CHARACTER_WIDTH;
    let subtitle_width = subtitle.chars().count() as f64 * CHARACTER_WIDTH * 0.86;
    let title_lines = if contents.is_none() && title_width + chrome > WIDEST { 2 } else { 1 };
    let (width, height) = match &contents {
        Some(plan) => ((plan.layout.width + 2.0 * PADDING).max(WIDEST), CARD_HEIGHT + 4.0 + plan.height() + PADDING),
        None => {
            let width = (title_width.max(subtitle_width) + chrome).clamp(NARROWEST, WIDEST).round();
            (width, CARD_HEIGHT + LINE_HEIGHT * (title_lines - 1) as f64)
        }
    };
    let look = match item.column {
        _ if contents.is_some() => Look::Frame,
        _ if item.cycle.is_some() => Look::Cycle,
        Column::Skipped => Look::Skipped,
        _ if !first.doubt.is_sure() => Look::Maybe,
        _ if is_folded => Look::Stack,
        _ => Look::Plain,
    };
    let description = format!("{:.200} {:.400}", first.resource_type, first.name.to_string());
    let (key, column, span) = (item.key.clone(), column.to_owned(), first.name_span().clone());
    (
        Card {
            key,
            x: 0.0,
            y: 0.0,
            width,
            height,
            title,
            title_lines,
            is_name_assumed,
            subtitle,
            description,
            column,
            span,
            look,
            severity,
            toggles,
        },
        contents,
    )
}

/// The marks come first, since a long line is cut at its end.
fn subtitle(item: &Item) -> String {
    let first = item.resources[0];
    let times = match first.member.as_ref().map(|member| member.of.count.as_int()) {
        Some(None) => Some("× n".to_owned()),
        Some(Some(0)) => Some("× 0".to_owned()),
        _ => (item.resources.len() > 1).then(|| format!("× {}", item.resources.len())),
    };
    let waves = match (item.column, item.last_column) {
        (Column::Wave(from), Column::Wave(to)) if from < to => Some(format!("waves {}–{}", from + 1, to + 1)),
        _ => None,
    };
    let kind = match &first.nested {
        Some(nested) if nested.ok.is_some() && item.resources.len() == 1 => {
            format!("nested, {}", counted(nested.resources.len(), "resource"))
        }
        None if first.is_deployment() && !first.is_skipped() => "linked template".to_owned(),
        _ => noun(&first.resource_type),
    };
    let marks = [
        first.condition.is_none().then(|| "maybe".to_owned()),
        times,
        waves,
        first.is_existing.then(|| "existing".to_owned()),
    ];
    marks.into_iter().flatten().chain([kind]).collect::<Vec<_>>().join(" · ")
}
