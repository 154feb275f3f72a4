//! Points, boxes and curves in the plane. The unit is the em, and `y` grows downwards.

use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Point(pub f64, pub f64);

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }
}

impl Point {
    /// The direction that is so many degrees anticlockwise from the right.
    pub fn toward(degrees: f64) -> Self {
        Self(degrees.to_radians().cos(), -degrees.to_radians().sin())
    }

    pub fn degrees(self) -> f64 {
        (-self.1).atan2(self.0).to_degrees()
    }

    pub fn length(self) -> f64 {
        self.0.hypot(self.1)
    }

    pub fn unit(self) -> Self {
        Self::toward(self.degrees())
    }

    /// This direction after a quarter turn to its left.
    pub fn left(self) -> Self {
        Self(self.1, -self.0)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Frame {
    pub centre: Point,
    /// Half of its width and of its height.
    pub half: Point,
}

impl Frame {
    pub fn contains(&self, point: Point) -> bool {
        let Point(x, y) = point - self.centre;
        x.abs() < self.half.0 && y.abs() < self.half.1
    }

    /// Where a ray from the centre leaves it.
    pub fn border(&self, degrees: f64) -> Point {
        let way = Point::toward(degrees);
        let reach = |half: f64, part: f64| half / part.abs().max(1e-9);
        self.centre + way * reach(self.half.0, way.0).min(reach(self.half.1, way.1))
    }
}

/// A cubic Bézier curve.
#[derive(Clone, Copy)]
pub struct Curve(pub [Point; 4]);

impl Curve {
    pub fn at(&self, t: f64) -> Point {
        let ([a, b, c, d], s) = (self.0, 1.0 - t);
        a * (s * s * s) + b * (3.0 * s * s * t) + c * (3.0 * s * t * t) + d * (t * t * t)
    }

    pub fn direction(&self, t: f64) -> Point {
        (self.at(t + 0.001) - self.at(t - 0.001)).unit()
    }

    /// The length of the lines between its four points, which is no less than its own.
    pub fn length(&self) -> f64 {
        self.0.windows(2).map(|pair| (pair[1] - pair[0]).length()).sum()
    }
}
