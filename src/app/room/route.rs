//! The shortest way round the furniture.

use eframe::egui::{Pos2, Rect};

/// How far a walker keeps from things, in the world's units.
pub const CLEARANCE: f32 = 0.3;
/// The search grows with the cube of the obstacles, so only this many count: those nearest to the straight way.
const MOST_OBSTACLES: usize = 48;

/// The corners of a walk, both ends included. It is straight if there is no way round.
pub fn route(from: Pos2, to: Pos2, obstacles: &[Rect]) -> Vec<Pos2> {
    // Somebody may begin or end close to a thing, or on it, as on a seat.
    let berth = |obstacle: &Rect| {
        let sizes = [CLEARANCE, CLEARANCE / 2.0, 0.0].map(|margin| obstacle.expand(margin));
        sizes.into_iter().find(|grown| !grown.contains(from) && !grown.contains(to))
    };
    let mut blocks: Vec<Rect> = obstacles.iter().filter_map(berth).collect();
    let detour = |block: &Rect| block.distance_to_pos(from) + block.distance_to_pos(to);
    blocks.sort_by(|one, other| detour(one).total_cmp(&detour(other)));
    blocks.truncate(MOST_OBSTACLES);

    let corners = blocks.iter().map(|block| block.expand(0.01));
    let corners =
        corners.flat_map(|block| [block.left_top(), block.right_top(), block.left_bottom(), block.right_bottom()]);
    let mut unreached: Vec<Pos2> = corners.chain([to]).collect();
    // A* over the corners: each entry is a way so far, with its length.
    let mut frontier = vec![(0.0, from, vec![from])];
    let promise = |(length, end, _): &(f32, Pos2, Vec<Pos2>)| length + end.distance(to);
    loop {
        frontier.sort_by(|one, other| promise(other).total_cmp(&promise(one)));
        let Some((length, end, way)) = frontier.pop() else { return vec![from, to] };
        if end == to {
            return way;
        }
        unreached.retain(|corner| *corner != end);
        frontier.retain(|(_, other, _)| *other != end);
        let in_sight = unreached.iter().filter(|corner| !blocks.iter().any(|block| crosses(end, **corner, block)));
        frontier.extend(in_sight.map(|&next| (length + end.distance(next), next, [&way[..], &[next]].concat())));
    }
}

fn crosses(from: Pos2, to: Pos2, block: &Rect) -> bool {
    let (mut enters, mut leaves) = (0.0_f32, 1.0_f32);
    for axis in 0..2 {
        let [near, far] = [block.min, block.max].map(|side| (side[axis] - from[axis]) / (to[axis] - from[axis]));
        (enters, leaves) = (enters.max(near.min(far)), leaves.min(near.max(far)));
    }
    enters < leaves
}

/// The point so far along a walk, and the corner that it heads for; `None` past the end.
pub fn along(route: &[Pos2], mut distance: f32) -> Option<(Pos2, Pos2)> {
    route.array_windows().find_map(|&[from, to]| {
        let length = from.distance(to);
        distance -= length;
        (distance < 0.0 && length > 0.0).then(|| (to.lerp(from, -distance / length), to))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use eframe::egui::pos2;

    fn block(left: f32, top: f32, right: f32, bottom: f32) -> Rect {
        Rect::from_min_max(pos2(left, top), pos2(right, bottom))
    }

    #[test]
    fn goes_through_the_gap_in_a_wall() {
        let walls = [block(-20.0, 4.0, 6.0, 5.0), block(8.0, 4.0, 20.0, 5.0)];
        let way = route(pos2(1.0, 1.0), pos2(1.0, 9.0), &walls);
        let steps: Vec<_> = (0..).map_while(|step| along(&way, step as f32 * 0.05)).map(|(at, _)| at).collect();
        assert!(steps.iter().all(|at| walls.iter().all(|wall| wall.distance_to_pos(*at) >= CLEARANCE)));
        assert!(steps.iter().all(|at| at.x < 8.0) && steps.last().unwrap().distance(pos2(1.0, 9.0)) < 0.1);
    }

    #[test]
    fn walks_onto_a_seat_and_out_of_a_closed_box() {
        let (from, to) = (pos2(0.0, 0.0), pos2(5.0, 0.0));
        assert_eq!(route(from, to, &[block(4.5, -0.5, 5.5, 0.5)]), [from, to]);
        let sides = [(-2.0, -2.0, 2.0, -1.0), (-2.0, 1.0, 2.0, 2.0), (-2.0, -2.0, -1.0, 2.0), (1.0, -2.0, 2.0, 2.0)];
        assert_eq!(route(from, to, &sides.map(|(a, b, c, d)| block(a, b, c, d))), [from, to]);
    }
}
