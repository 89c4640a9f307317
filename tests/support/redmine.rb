# Serves Debian's Redmine from a new database in the current folder: ruby redmine.rb FOLDER PORT ADMIN_KEY
redmine, port, admin_key = ARGV

# Redmine's own Gemfile takes the database driver from a file that not everyone may read, and has no web server.
File.write("Gemfile", "eval_gemfile '#{redmine}/Gemfile'\ngem 'sqlite3'\ngem 'webrick'\n")
ENV["BUNDLE_GEMFILE"] = File.expand_path("Gemfile")
ENV["BUNDLE_WITHOUT"] = "test:development"
ENV["SECRET_KEY_BASE"] = admin_key
require "bundler/setup"
require "fileutils"

FileUtils.mkdir_p(%w[config log tmp files])
File.write("config/database.yml", "production: { adapter: sqlite3, database: '#{Dir.pwd}/redmine.db', timeout: 10000 }")
require "#{redmine}/lib/redmine/multi_tenancy"
$LOADED_FEATURES << "redmine/multi_tenancy.rb"
folder = Pathname.pwd
Redmine.define_singleton_method(:root) { folder }

require "#{redmine}/config/application"
Rails.application.config.before_initialize do |app|
  app.config.eager_load = false
  app.config.log_level = :warn
end
Rails.application.initialize!

ActiveRecord::Migration.verbose = false
ActiveRecord::Base.connection.execute("PRAGMA journal_mode = WAL")
ActiveRecord::Base.connection.execute("PRAGMA synchronous = OFF")
ActiveRecord::MigrationContext.new("#{redmine}/db/migrate", ActiveRecord::SchemaMigration).migrate
ActiveRecord::Base.descendants.each(&:reset_column_information)
Redmine::DefaultData::Loader.load("en")

Setting.rest_api_enabled = "1"
Setting.notified_events = []
admin = User.find_by!(login: "admin")
admin.update_column(:must_change_passwd, false)
Token.create!(user: admin, action: "api").update_column(:value, admin_key)
# The API cannot make custom fields.
%w[Customer Region].each do |name|
  IssueCustomField.create!(name: name, field_format: "string", is_for_all: true, trackers: Tracker.all)
end

require "rack/handler/webrick"
Rack::Handler::WEBrick.run(Rails.application, Host: "127.0.0.1", Port: port, AccessLog: [])
