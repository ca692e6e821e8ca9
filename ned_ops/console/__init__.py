"""The console: an Airflow plugin to watch quality, explore entities and mend mistakes."""
