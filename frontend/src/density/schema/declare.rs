//! The macros that turn rows into code. [`super::rows`] shows their syntax.

/// Declares `Node`, with all that follows from its rows.
///
/// A variant's fields may stand in parentheses or in braces. This step only brings both into one form: the
/// variant's declaration, a pattern that binds its fields, and the fields.
macro_rules! node_types {
    ($(
        $(#[$doc:meta])*
        $variant:ident
        $(( $($item:ident: $item_type:ty = $($item_field:expr),+;)+ ))?
        $({ $($member:ident: $member_type:ty = $($member_field:expr),+;)+ })?
        => { types: $names:expr, axes: $axes:expr, $(read: $read:path,)? }
    )*) => {
        node_types! { @uniform $(
            $variant
            declaration [$(#[$doc])* $variant $(($($item_type),+))? $({ $($member: $member_type),+ })?]
            pattern [Node::$variant $(($($item),+))? $({ $($member),+ })?]
            fields [
                $($($item: $item_type = $($item_field),+;)+)?
                $($($member: $member_type = $($member_field),+;)+)?
            ]
            types [$names] axes [$axes] read [$($read)?]
        )* }
    };

    (@uniform $(
        $variant:ident
        declaration [$($declaration:tt)*]
        pattern [$($pattern:tt)*]
        fields [$($name:ident: $type:ty = $($field:expr),+;)*]
        types [$names:expr] axes [$axes:expr] read [$($read:path)?]
    )*) => {
        /// One node. Where both eras have a type, the graph's era says which meaning it has.
        #[derive(Clone, Debug)]
        pub enum Node {
            $($($declaration)*,)*
        }

        /// Each variant of [`Node`] as a struct of the same name and fields, which its rules are written for.
        ///
        /// These hide any other type of their name, which is why some rows spell a path out.
        #[allow(dead_code, reason = "rules need not read every field")]
        pub(crate) mod row {
            use super::*;

            $(pub(crate) struct $variant {
                $(pub $name: $type,)*
            })*
        }

        $(impl row::$variant {
            pub(crate) const FIELDS: [Field; <[&str]>::len(&[$($(stringify!($field),)+)*])] = [$($($field,)+)*];
            const ROW: Row = Row {
                names: $names,
                fields: &Self::FIELDS,
                read: node_types!(@read [$($read)?] [$($pattern)*] $($name = $($field),+;)*),
            };
        })*

        pub(super) static ROWS: &[&Row] = &[$(&row::$variant::ROW),*];

        impl Node {
            pub(super) fn row(&self) -> &'static Row {
                match self {
                    $(Self::$variant { .. } => &row::$variant::ROW,)*
                }
            }

            /// Everything that decides what the node computes.
            pub(crate) fn contents(&self) -> Contents<'_> {
                let mut contents = Contents::new(self.row());
                match self {
                    $($($pattern)* => { $($name.list(&mut contents);)* })*
                }
                contents
            }

            /// Visits the children in the order of the fields. A spline's coordinates are not among them.
            pub(crate) fn for_each_child(&self, mut visit: impl FnMut(NodeId)) {
                match self {
                    $($($pattern)* => { $($name.children(&mut visit);)* })*
                }
            }

            /// Replaces each child that [`Self::for_each_child`] visits.
            pub(crate) fn replace_children(&mut self, mut replace: impl FnMut(NodeId) -> NodeId) {
                match self {
                    $($($pattern)* => { $($name.replace_children(&mut replace);)* })*
                }
            }

            #[allow(unused_variables, reason = "a row's axes may use any of its fields")]
            pub(crate) fn own_axes(&self) -> OwnAxes {
                match self {
                    $($($pattern)* => $axes,)*
                }
            }

            /// Gives `apply` the rules of this node's type.
            pub(crate) fn with_rules<T>(&self, apply: impl FnOnce(&dyn Rules) -> T) -> T {
                match self {
                    $($($pattern)* => apply(&row::$variant { $($name: Clone::clone($name)),* }),)*
                }
            }
        }
    };

    (@read [$read:path] $($unused:tt)*) => {
        |reader| $read(reader).map(Into::into)
    };

    // Every field is read before any failure returns, so that one run reports all their mistakes.
    (@read [] [$($pattern:tt)*] $($name:ident = $field:expr;)*) => {
        |_reader| {
            $(let $name = _reader.read($field);)*
            $(let $name = $name?;)*
            Some($($pattern)*.into())
        }
    };
}

/// Declares an enum that tells apart the types of one row. A kind has several names if it was renamed.
macro_rules! kinds {
    ($(
        $(#[$doc:meta])*
        $kind:ident { $($variant:ident = $latest:expr $(, $earlier:expr)*;)+ }
    )*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $kind {
            $($variant,)+
        }

        impl $kind {
            const NAMES: &[TypeName] = &[$($latest, $($earlier,)*)+];
        }

        impl Word for $kind {
            const WORDS: &[(&str, Self)] = &[$(($latest.id, Self::$variant),)+];

            fn word(self) -> &'static str {
                match self {
                    $(Self::$variant => const { $latest.id },)+
                }
            }
        }
    )*};
}

/// Declares an enum whose variants a field names by words.
macro_rules! words {
    ($(
        $(#[$doc:meta])*
        $name:ident { $($variant:ident = $word:literal;)+ }
    )*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $($variant,)+
        }

        impl Word for $name {
            const WORDS: &[(&str, Self)] = &[$(($word, Self::$variant),)+];

            fn word(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }
        }
    )*};
}

pub(super) use {kinds, node_types, words};
