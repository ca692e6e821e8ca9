"""Parquet under one URL: tables, storage, receipts and releases."""
