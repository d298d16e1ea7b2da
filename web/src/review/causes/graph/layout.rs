//! The graph in pixels. The worker has already placed each node in a column and a row.

use crate::report::Node;

pub const NODE_WIDTH: usize = 272;
pub const NODE_HEIGHT: usize = 50;
/// The room between two columns, which holds the labels of the arrows.
const GUTTER: usize = 136;
const COLUMN: usize = NODE_WIDTH + GUTTER;
const ROW: usize = NODE_HEIGHT + 16;
const MARGIN: usize = 16;

#[derive(Clone, Copy)]
pub struct Point {
    pub x: usize,
    pub y: usize,
}

/// The top left of a node's box.
pub fn corner(node: &Node) -> Point {
    Point {
        x: MARGIN + node.column * COLUMN,
        y: MARGIN + node.row * ROW,
    }
}

/// The bottom right of the picture.
pub fn extent(nodes: &[Node]) -> Point {
    let mut extent = Point { x: 0, y: 0 };
    for corner in nodes.iter().map(corner) {
        extent.x = extent.x.max(corner.x + NODE_WIDTH + MARGIN);
        extent.y = extent.y.max(corner.y + NODE_HEIGHT + MARGIN);
    }
    extent
}

/// The SVG path of an arrow from the right side of one box to the left side of another.
pub fn arrow(from: &Node, to: &Node) -> String {
    let (from, to) = (corner(from), corner(to));
    let (start_x, start_y) = (from.x + NODE_WIDTH, from.y + NODE_HEIGHT / 2);
    let (end_x, end_y) = (to.x, to.y + NODE_HEIGHT / 2);
    let last_gutter = end_x.saturating_sub(GUTTER);

    let mut path = format!("M{start_x} {start_y}");
    let mut y = start_y;
    // A long arrow keeps to the gap between rows, so that it does not seem to enter the boxes it passes.
    if last_gutter > start_x {
        y += ROW / 2;
        let (bend, lane) = (start_x + 30, start_x + 60);
        path += &format!("C{bend} {start_y} {bend} {y} {lane} {y}H{last_gutter}");
    }
    let (leave, enter, level) = (last_gutter + 24, last_gutter + 8, last_gutter + 40);
    path += &format!("C{leave} {y} {enter} {end_y} {level} {end_y}H{end_x}");
    let head = "m-6 -4l6 4l-6 4";
    path + head
}
