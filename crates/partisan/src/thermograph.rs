//! How a game's stops move towards its mean as every move is taxed more heavily.

use std::sync::Arc;

use mexlab_model::{Result, Side};

use crate::{Calculator, Dyadic, Game, deeper};

/// A straight piece of a wall. It lasts until the next one starts.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Piece {
    start: Dyadic,
    score: Dyadic,
    /// Whether the score falls by 1 with each degree. If not, it stays.
    falls: bool,
}

impl Piece {
    /// The same line from another temperature on.
    fn from(&self, start: &Dyadic) -> Piece {
        let score = if self.falls { &self.score - &(start - &self.start) } else { self.score.clone() };
        Piece { start: start.clone(), score, falls: self.falls }
    }
}

/// What the player who starts gets, at each temperature from 0 up. For Right that is the negative of the stop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wall(Vec<Piece>);

impl Wall {
    fn mast(score: Dyadic) -> Wall {
        Wall(vec![Piece { start: Dyadic::ZERO, score, falls: false }])
    }

    /// The temperature and the score at its foot and at each bend. It is upright above the last.
    pub fn corners(&self) -> impl Iterator<Item = (&Dyadic, &Dyadic)> {
        self.0.iter().map(|piece| (&piece.start, &piece.score))
    }

    fn push(&mut self, piece: Piece) {
        if self.0.last().is_some_and(|last| last.start == piece.start) {
            self.0.pop();
        }
        if self.0.last().is_none_or(|last| last.falls != piece.falls) {
            self.0.push(piece);
        }
    }

    /// Both walls cut at each other's bends: the pairs of pieces, each with its end.
    fn beside(&self, other: &Wall) -> Vec<([Piece; 2], Option<Dyadic>)> {
        let mut starts: Vec<&Dyadic> = self.0.iter().chain(&other.0).map(|piece| &piece.start).collect();
        starts.sort_unstable();
        starts.dedup();
        let piece = |wall: &Wall, at: &Dyadic| wall.0[wall.0.partition_point(|piece| piece.start <= *at) - 1].from(at);
        let ends = starts.iter().skip(1).map(|&end| Some(end.clone())).chain([None]);
        starts.iter().map(|&start| [piece(self, start), piece(other, start)]).zip(ends).collect()
    }

    /// The lower of the two at each temperature.
    fn min(&self, other: &Wall) -> Wall {
        let mut wall = Wall(Vec::new());
        for (mut pieces, end) in self.beside(other) {
            pieces.sort_by(|a, b| a.score.cmp(&b.score));
            let [lower, upper] = pieces;
            let crossing = &lower.start + &(&upper.score - &lower.score);
            let crosses = upper.falls && !lower.falls && end.is_none_or(|end| crossing < end);
            wall.push(lower);
            if crosses {
                wall.push(upper.from(&crossing));
            }
        }
        wall
    }

    /// What a player gets who pays the tax, and then leaves this wall to the opponent.
    fn scaffold(&self) -> Wall {
        let turn = |piece: &Piece| Piece {
            start: piece.start.clone(),
            score: -&(&piece.score + &piece.start),
            falls: !piece.falls,
        };
        Wall(self.0.iter().map(turn).collect())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Thermograph {
    walls: [Wall; 2],
    temperature: Dyadic,
}

impl Thermograph {
    pub fn wall(&self, side: Side) -> &Wall {
        &self.walls[side as usize]
    }

    /// The tax at which nobody wants to move any more. A number with denominator `d` has `-1/d`.
    pub fn temperature(&self) -> &Dyadic {
        &self.temperature
    }

    /// Where the mast stands: what each of many copies of the game is worth.
    pub fn mean(&self) -> &Dyadic {
        &self.walls[0].0.last().expect("a wall has a foot").score
    }

    /// The scaffolds up to where they meet, and a mast above.
    fn between(scaffolds: [Wall; 2]) -> Thermograph {
        let meet = |([left, right], end): ([Piece; 2], Option<Dyadic>)| {
            let gap = &left.score + &right.score;
            let rise = match (left.falls, right.falls) {
                (true, true) => gap.half(),
                (false, false) if gap != Dyadic::ZERO => return None,
                _ => gap,
            };
            let temperature = &left.start + &rise;
            end.is_none_or(|end| temperature <= end).then(|| (left.from(&temperature).score, temperature))
        };
        let (mean, temperature) =
            scaffolds[0].beside(&scaffolds[1]).into_iter().find_map(meet).expect("both scaffolds end by falling");
        let mut walls = scaffolds;
        for (wall, score) in walls.iter_mut().zip([mean.clone(), -&mean]) {
            wall.0.retain(|piece| piece.start < temperature);
            wall.push(Piece { start: temperature.clone(), score, falls: false });
        }
        Thermograph { walls, temperature }
    }
}

impl Calculator<'_> {
    pub fn thermograph(&mut self, game: Game) -> Result<Arc<Thermograph>> {
        if let Some(known) = self.thermographs.get(&game) {
            return Ok(Arc::clone(known));
        }
        self.step()?;
        let thermograph = Arc::new(match self.store.as_simple(game) {
            Some(simple) => Thermograph {
                walls: [Wall::mast(simple.number.clone()), Wall::mast(-&simple.number)],
                temperature: if simple.is_number() { -&simple.number.unit() } else { Dyadic::ZERO },
            },
            None => Thermograph::between([self.scaffold(game, Side::Left)?, self.scaffold(game, Side::Right)?]),
        });
        self.thermographs.insert(game, Arc::clone(&thermograph));
        Ok(thermograph)
    }

    /// The player picks the option that leaves the opponent least.
    fn scaffold(&mut self, tree: Game, side: Side) -> Result<Wall> {
        let mut least: Option<Wall> = None;
        for &option in self.store.options(tree, side) {
            let thermograph = deeper(|| self.thermograph(option))?;
            let wall = thermograph.wall(side.other());
            least = Some(least.map_or_else(|| wall.clone(), |least| least.min(wall)));
        }
        Ok(least.expect("only numbers leave a side no move").scaffold())
    }
}
