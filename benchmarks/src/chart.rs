//! A bar chart in SVG.

use std::fmt::Write;

const SERIES: [(&str, &str); 2] = [("release build", "#1f6feb"), ("opt-level 0, as in build.rs", "#d9822b")];

/// A pair of bars for each set of shaders: how many times as fast as the peer each build of ours is.
pub fn draw(sets: &[(String, [f64; 2])]) -> String {
    const LEFT: f64 = 150.0;
    let scale = 520.0 / sets.iter().map(|(_, ratios)| ratios[0]).fold(1.0, f64::max);
    let height = 76 + 44 * sets.len();
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 740 {height}' font-family='sans-serif' font-size='13'>\n\
         <rect width='740' height='{height}' fill='white'/>\n\
         <text x='12' y='22' font-size='15' font-weight='bold'>Compile speed, as a multiple of DXC's (one core)</text>\n"
    );
    for ((label, color), x) in SERIES.iter().zip([LEFT, LEFT + 130.0]) {
        _ = writeln!(svg, "<rect x='{x}' y='36' width='12' height='12' fill='{color}'/>");
        _ = writeln!(svg, "<text x='{}' y='47'>{label}</text>", x + 17.0);
    }
    for ((name, ratios), top) in sets.iter().zip((64..).step_by(44)) {
        let name = name.replace('&', "&amp;").replace('<', "&lt;");
        _ = writeln!(svg, "<text x='{}' y='{}' text-anchor='end'>{name}</text>", LEFT - 10.0, top + 21);
        for ((ratio, (_, color)), y) in ratios.iter().zip(SERIES).zip([top, top + 17]) {
            _ = writeln!(svg, "<rect x='{LEFT}' y='{y}' width='{:.1}' height='15' fill='{color}'/>", ratio * scale);
            _ = writeln!(svg, "<text x='{:.1}' y='{}'>{ratio:.1}×</text>", LEFT + ratio * scale + 5.0, y + 12);
        }
    }
    svg + "</svg>\n"
}
