//! How values are stored in columns.

use super::{Outcome, Status};
use crate::menu::{Condition, Ranker};
use crate::moves::{Action, Meaning};
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};
use serde::{Deserialize, de::value::StrDeserializer};
use std::time::Duration;

/// Stores types as the text that people write for them.
macro_rules! stored_as_text {
    ($($kind:ty),*) => {$(
        impl ToSql for $kind {
            fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
                self.to_string().into_sql(column)
            }
        }

        impl FromSql for $kind {
            fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
                Self::deserialize(StrDeserializer::<serde::de::value::Error>::new(value.as_str()?))
                    .map_err(FromSqlError::other)
            }
        }
    )*};
}
stored_as_text!(Condition, Ranker, Meaning, Action, Outcome, Status);

/// A duration in whole milliseconds.
pub(super) struct Millis(pub Duration);

impl ToSql for Millis {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        i64::try_from(self.0.as_millis()).unwrap_or(i64::MAX).into_sql(column)
    }
}

impl FromSql for Millis {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let millis = value.as_i64()?;
        u64::try_from(millis).map(|it| Self(Duration::from_millis(it))).map_err(|_| FromSqlError::OutOfRange(millis))
    }
}

/// A count or a place in a list.
pub(super) struct Count(pub usize);

impl ToSql for Count {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        i64::try_from(self.0).unwrap_or(i64::MAX).into_sql(column)
    }
}

impl FromSql for Count {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        u32::column_result(value).map(|count| Self(count as usize))
    }
}

/// A value as JSON.
pub(super) struct Json<T>(pub T);

impl<T: serde::Serialize> ToSql for Json<T> {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        let text = serde_json::to_string(&self.0);
        text.map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?.into_sql(column)
    }
}

impl<T: serde::de::DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Self).map_err(FromSqlError::other)
    }
}
