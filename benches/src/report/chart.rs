//! The chart of rates against SteelMC's.

use super::peers::{self, Comparison};
use super::{times, vectors};
use crate::job::Job;
use crate::timings::Timings;
use crate::world::World;

const WIDTH: f64 = 720.0;
const BARS_START: f64 = 190.0;
const LONGEST_BAR: f64 = 460.0;
const LINE: f64 = 26.0;

/// The chart as SVG, if the overworld's jobs were measured in both eras.
pub fn chart(timings: &Timings) -> Option<String> {
    let group = |title, Comparison { job, steel, pumpkin }| {
        let rate = |world| Some(steel / timings.units(Job { world, ..job })?);
        let bars = [
            ("Orogen, 26.3 (f32)", rate(World::Overworld)?, "#6aa7d8"),
            ("Orogen, 26.2 (f64)", rate(World::OldOverworld)?, "#1f6fb2"),
            ("SteelMC, 26.2 (f64)", 1.0, "#8a8f98"),
            ("Pumpkin, 26.2 (f64)", steel / pumpkin?, "#8a8f98"),
        ];
        Some((title, bars))
    };
    let groups = [
        group("Finished terrain: biomes, noise, surface and carvers", peers::TERRAIN)?,
        group("The noise step alone", peers::BLOCKS)?,
    ];
    let fastest = groups.iter().flat_map(|(_, bars)| bars).map(|bar| bar.1).fold(1.0, f64::max);
    let text = |x: f64, y: f64, style: &str, words: &str| {
        format!("<text x=\"{x:.0}\" y=\"{y}\"{style}>{words}</text>\n")
    };

    let title = format!("Overworld chunks a second, as a multiple of SteelMC's (one thread, {})", vectors());
    let mut y = 32.0;
    let mut body = text(20.0, y, " font-size=\"15\" font-weight=\"bold\"", &title);
    for (title, bars) in groups {
        y += 1.5 * LINE;
        body += &text(20.0, y, " font-weight=\"bold\"", title);
        for (name, rate, colour) in bars {
            y += LINE;
            let length = LONGEST_BAR * rate / fastest;
            let top = y - 14.0;
            body += &text(BARS_START - 10.0, y, " text-anchor=\"end\"", name);
            body += &format!(
                "<rect x=\"{BARS_START}\" y=\"{top}\" width=\"{length:.1}\" height=\"18\" fill=\"{colour}\"/>\n"
            );
            body += &text(BARS_START + length + 8.0, y, "", &times(Some(rate)));
        }
    }
    let height = y + LINE;
    Some(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" viewBox=\"0 0 {WIDTH} {height}\" \
         font-family=\"sans-serif\" font-size=\"14\" fill=\"#1c1f24\" role=\"img\">\n<title>{title}</title>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{body}</svg>\n"
    ))
}
