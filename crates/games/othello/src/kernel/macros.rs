//! What the paths that call intrinsics have in common.

/// Defines methods whose bodies call intrinsics.
macro_rules! unsafe_methods {
    ($($visibility:vis fn $name:ident($($parameters:tt)*) $(-> $result:ty)? $body:block)*) => {$(
        #[inline(always)]
        #[allow(unused_unsafe)]
        $visibility fn $name($($parameters)*) $(-> $result)? {
            // SAFETY: each method takes a token, or a vector that was made from one, which proves that the processor
            // has the instructions.
            // Loads and stores stay within the arrays that they are given.
            unsafe { $body }
        }
    )*};
}

/// Defines a vector's operators.
macro_rules! operators {
    ($type:ident: $($trait:ident $name:ident $intrinsic:ident),*) => {
        $(impl $trait for $type {
            type Output = Self;
            unsafe_methods! { fn $name(self, other: Self) -> Self { $type($intrinsic(self.0, other.0)) } }
        })*

        impl Not for $type {
            type Output = Self;
            unsafe_methods! { fn not(self) -> Self { self ^ self.splat(u64::MAX) } }
        }

        impl Shl<u32> for $type {
            type Output = Self;
            unsafe_methods! { fn shl(self, distance: u32) -> Self { self.shift_up(self.splat(distance.into())) } }
        }

        impl Shr<u32> for $type {
            type Output = Self;
            unsafe_methods! { fn shr(self, distance: u32) -> Self { self.shift_down(self.splat(distance.into())) } }
        }
    };
}

/// Defines its methods that apply the rules.
macro_rules! rules {
    () => {
        unsafe_methods! {
            fn moves(self, other: Self) -> Self { vector::moves(self, other) }
            fn flips(self, other: Self, square: Self) -> Self { vector::flips(self, other, square) }
            fn last_flips(self, other: Self, square: Self) -> [Self; 2] { vector::last_flips(self, other, square) }
        }
    };
}
