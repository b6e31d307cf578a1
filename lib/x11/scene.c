/*
 * Requests go out in batches and are collected afterwards, so a look costs three round trips
 * however many windows there are. A window may vanish at any point: its replies are then NULL.
 */
#include "lib/x11/scene.h"

#include <stdlib.h>
#include <string.h>

#include "lib/x11/connection.h"
#include "lib/x11/display.h"
#include "lib/x11/properties.h"

enum { PROPERTY_WORDS = 256, FRAME_DEPTH = 4 };
enum { ROOT_EVENTS = XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY | XCB_EVENT_MASK_STRUCTURE_NOTIFY };

static const char *const atom_names[ATOM_COUNT] = {
	[ATOM_WM_STATE] = "WM_STATE",
	[ATOM_WM_PROTOCOLS] = "WM_PROTOCOLS",
	[ATOM_WM_DELETE_WINDOW] = "WM_DELETE_WINDOW",
	[ATOM_WM_TAKE_FOCUS] = "WM_TAKE_FOCUS",
	[ATOM_WM_CLIENT_LEADER] = "WM_CLIENT_LEADER",
	[ATOM_INTERP_REGISTRY] = "InterpRegistry",
	[ATOM_MOTIF_WM_HINTS] = "_MOTIF_WM_HINTS",
	[ATOM_UTF8_STRING] = "UTF8_STRING",
	[ATOM_COMPOUND_TEXT] = "COMPOUND_TEXT",
	[ATOM_NET_WM_SYNC_REQUEST] = "_NET_WM_SYNC_REQUEST",
	[ATOM_NET_WM_NAME] = "_NET_WM_NAME",
	[ATOM_NET_WM_PING] = "_NET_WM_PING",
	[ATOM_NET_WM_WINDOW_TYPE] = "_NET_WM_WINDOW_TYPE",
	[ATOM_NET_WM_STATE] = "_NET_WM_STATE",
	[ATOM_STATE_MODAL] = "_NET_WM_STATE_MODAL",
	[ATOM_STATE_SKIP_TASKBAR] = "_NET_WM_STATE_SKIP_TASKBAR",
	[ATOM_NET_ACTIVE_WINDOW] = "_NET_ACTIVE_WINDOW",
	[ATOM_TYPE_NORMAL] = "_NET_WM_WINDOW_TYPE_NORMAL",
	[ATOM_TYPE_DIALOG] = "_NET_WM_WINDOW_TYPE_DIALOG",
	[ATOM_TYPE_DESKTOP] = "_NET_WM_WINDOW_TYPE_DESKTOP",
	[ATOM_TYPE_DOCK] = "_NET_WM_WINDOW_TYPE_DOCK",
	[ATOM_TYPE_SPLASH] = "_NET_WM_WINDOW_TYPE_SPLASH",
	[ATOM_NET_MOVERESIZE_WINDOW] = "_NET_MOVERESIZE_WINDOW",
	[ATOM_EDITRES] = "Editres",
	[ATOM_EDITRES_COMMAND] = "EditresCommand",
	[ATOM_LAST_CLICK] = "_XWITNESS_LAST_CLICK",
	[ATOM_READY] = "_XWITNESS_READY",
	[ATOM_UNBLOCKED] = "_XWITNESS_UNBLOCKED",
	[ATOM_CLOCK] = "_XWITNESS_CLOCK",
};

/* The questions outstanding about one child of a root. */
struct inquiry {
	struct window window;
	bool shown;
	xcb_get_window_attributes_cookie_t attributes;
	xcb_get_geometry_cookie_t geometry;
	xcb_translate_coordinates_cookie_t position;
	xcb_get_property_cookie_t properties[PROPERTY_COUNT];
};

const xcb_screen_t *scene_screen(const struct scene *scene, int number)
{
	xcb_screen_iterator_t screens = xcb_setup_roots_iterator(xcb_get_setup(scene->connection));

	while (number-- > 0)
		xcb_screen_next(&screens);
	return screens.data;
}

static void subscribe(const struct scene *scene, uint32_t window, uint32_t events)
{
	if (scene->watch)
		xcb_change_window_attributes(scene->connection, window, XCB_CW_EVENT_MASK, &events);
	if (scene->watched)
		buffer_append(scene->watched, &window, sizeof(window));
}

void scene_watch(struct scene *scene)
{
	scene->watch = true;
	for (int i = 0; i < scene->screen_count; i++)
		subscribe(scene, scene->roots[i].id, ROOT_EVENTS);
}

static void read_screens(struct scene *scene)
{
	static xcb_atom_t interned[ATOM_COUNT];
	const xcb_setup_t *setup = xcb_get_setup(scene->connection);

	/* A process has one connection, and an atom lasts for as long as that does. */
	if (!interned[0])
		connection_intern(scene->connection, atom_names, ATOM_COUNT, interned);
	memcpy(scene->atoms, interned, sizeof(interned));
	scene->client_mask = ~setup->resource_id_mask;
	scene->screen_count = setup->roots_len;
	scene->roots = allocate(setup->roots_len, sizeof(*scene->roots));
	for (int i = 0; i < scene->screen_count; i++) {
		const xcb_screen_t *screen = scene_screen(scene, i);

		scene->roots[i] = (struct window){ .id = screen->root,
			.frame = screen->root,
			.screen = i,
			.role = ROLE_ROOT,
			.kind = "root" };
		subscribe(scene, screen->root, ROOT_EVENTS);
	}
}

static xcb_get_property_cookie_t ask_property(
    const struct scene *scene, uint32_t window, xcb_atom_t name)
{
	return xcb_get_property(
	    scene->connection, false, window, name, XCB_GET_PROPERTY_TYPE_ANY, 0, PROPERTY_WORDS);
}

/* The window that a manager has marked with WM_STATE, among these or below them; or 0. */
static uint32_t find_client(
    const struct scene *scene, const uint32_t *windows, int count, int depth)
{
	xcb_get_property_cookie_t *cookies = allocate((size_t)count, sizeof(*cookies));
	uint32_t client = 0;

	for (int i = 0; i < count; i++)
		cookies[i] = ask_property(scene, windows[i], scene->atoms[ATOM_WM_STATE]);
	for (int i = 0; i < count; i++) {
		xcb_get_property_reply_t *state =
		    xcb_get_property_reply(scene->connection, cookies[i], NULL);

		if (state && state->type != XCB_NONE)
			client = windows[i];
		free(state);
	}
	free(cookies);
	for (int i = 0; i < count && !client && depth < FRAME_DEPTH; i++) {
		xcb_query_tree_reply_t *tree = xcb_query_tree_reply(
		    scene->connection, xcb_query_tree(scene->connection, windows[i]), NULL);

		if (tree)
			client = find_client(
			    scene, xcb_query_tree_children(tree), tree->children_len, depth + 1);
		free(tree);
	}
	return client;
}

static void ask_about_frame(const struct scene *scene, struct inquiry *inquiry)
{
	inquiry->attributes = xcb_get_window_attributes(scene->connection, inquiry->window.frame);
	inquiry->geometry = xcb_get_geometry(scene->connection, inquiry->window.frame);
}

static void hear_about_frame(const struct scene *scene, struct inquiry *inquiry, bool has_manager)
{
	struct window *window = &inquiry->window;
	xcb_get_window_attributes_reply_t *attributes =
	    xcb_get_window_attributes_reply(scene->connection, inquiry->attributes, NULL);
	xcb_get_geometry_reply_t *geometry =
	    xcb_get_geometry_reply(scene->connection, inquiry->geometry, NULL);

	if (attributes && geometry) {
		window->outline = (struct box){ geometry->x, geometry->y,
			geometry->width + 2 * geometry->border_width,
			geometry->height + 2 * geometry->border_width };
		window->role = attributes->override_redirect ? ROLE_POPUP : ROLE_MAIN;
		/* Toolkits keep helpers mapped: input-only, a single pixel, or off the screen. */
		inquiry->shown = attributes->map_state == XCB_MAP_STATE_VIEWABLE &&
		    attributes->_class == XCB_WINDOW_CLASS_INPUT_OUTPUT &&
		    (geometry->width > 1 || geometry->height > 1) &&
		    !box_is_empty(
			box_intersect(window->outline, scene->roots[window->screen].area));
	}
	free(attributes);
	free(geometry);
	uint32_t client =
	    inquiry->shown && has_manager ? find_client(scene, &window->frame, 1, 0) : 0;

	window->id = client ? client : window->frame;
	window->managed = client != 0;
	if (client)
		window->role = ROLE_MAIN;
	else if (has_manager && window->role == ROLE_MAIN)
		window->role = ROLE_OTHER; /* the manager's own, or a frame that is still empty */
}

static void ask_about_client(const struct scene *scene, struct inquiry *inquiry)
{
	uint32_t id = inquiry->window.id;

	subscribe(scene, id, XCB_EVENT_MASK_PROPERTY_CHANGE | XCB_EVENT_MASK_STRUCTURE_NOTIFY);
	inquiry->geometry = xcb_get_geometry(scene->connection, id);
	inquiry->position = xcb_translate_coordinates(
	    scene->connection, id, scene->roots[inquiry->window.screen].id, 0, 0);
	for (int i = 0; i < PROPERTY_COUNT; i++)
		inquiry->properties[i] = ask_property(scene, id, property_name(scene, i));
}

static void hear_about_client(struct scene *scene, const struct inquiry *inquiry)
{
	xcb_get_geometry_reply_t *geometry =
	    xcb_get_geometry_reply(scene->connection, inquiry->geometry, NULL);
	xcb_translate_coordinates_reply_t *position =
	    xcb_translate_coordinates_reply(scene->connection, inquiry->position, NULL);
	xcb_get_property_reply_t *properties[PROPERTY_COUNT];

	for (int i = 0; i < PROPERTY_COUNT; i++)
		properties[i] =
		    xcb_get_property_reply(scene->connection, inquiry->properties[i], NULL);
	if (geometry && position && properties[PROPERTY_COUNT - 1]) {
		struct window *window = &scene->windows[scene->count++];

		*window = inquiry->window;
		window->area = (struct box){ position->dst_x, position->dst_y, geometry->width,
			geometry->height };
		properties_take(scene, window, properties);
	}
	for (int i = 0; i < PROPERTY_COUNT; i++)
		free(properties[i]);
	free(geometry);
	free(position);
}

static void read_windows(struct scene *scene, int screen)
{
	xcb_connection_t *connection = scene->connection;
	xcb_get_window_attributes_cookie_t asked =
	    xcb_get_window_attributes(connection, scene->roots[screen].id);
	xcb_get_geometry_cookie_t measured = xcb_get_geometry(connection, scene->roots[screen].id);
	xcb_query_tree_reply_t *tree = xcb_query_tree_reply(
	    connection, xcb_query_tree(connection, scene->roots[screen].id), NULL);
	xcb_get_geometry_reply_t *size = xcb_get_geometry_reply(connection, measured, NULL);
	xcb_get_window_attributes_reply_t *root =
	    xcb_get_window_attributes_reply(connection, asked, NULL);

	if (!tree || !root || !size)
		connection_lost();
	/* RandR may have changed it since we connected. */
	scene->roots[screen].area = scene->roots[screen].outline =
	    (struct box){ 0, 0, size->width, size->height };
	size_t count = tree->children_len;
	struct inquiry *inquiries = allocate(count, sizeof(*inquiries));

	scene->roots[screen].managed = root->all_event_masks & XCB_EVENT_MASK_SUBSTRUCTURE_REDIRECT;
	scene->windows = reallocate(scene->windows, scene->count + count, sizeof(*scene->windows));
	for (size_t i = 0; i < count; i++) {
		inquiries[i].window =
		    (struct window){ .frame = xcb_query_tree_children(tree)[i], .screen = screen };
		ask_about_frame(scene, &inquiries[i]);
	}
	for (size_t i = 0; i < count; i++)
		hear_about_frame(scene, &inquiries[i], scene->roots[screen].managed);
	for (size_t i = 0; i < count; i++)
		if (inquiries[i].shown)
			ask_about_client(scene, &inquiries[i]);
	for (size_t i = 0; i < count; i++)
		if (inquiries[i].shown)
			hear_about_client(scene, &inquiries[i]);
	free(inquiries);
	free(tree);
	free(root);
	free(size);
}

void scene_read(struct scene *scene)
{
	if (!scene->roots)
		read_screens(scene);
	for (; scene->count > 0; scene->count--) {
		free(scene->windows[scene->count - 1].title);
		free(scene->windows[scene->count - 1].class);
	}
	for (int screen = 0; screen < scene->screen_count; screen++)
		read_windows(scene, screen);
	connection_check(scene->connection);
	/* They may have told of a change to what was already read. */
	if (display_took_events())
		scene_read(scene);
}
